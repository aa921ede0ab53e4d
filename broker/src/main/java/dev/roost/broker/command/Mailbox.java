package dev.roost.broker.command;

import dev.roost.broker.command.sql.CommandTables;
import dev.roost.store.Sql;
import dev.roost.verifier.Identity;
import dev.roost.verifier.internal.Instruction;
import dev.roost.verifier.internal.Receipt;
import dev.roost.verifier.internal.Window;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The rules of one device's queue, inside one transaction and at one moment. */
record Mailbox(Sql sql, Identity device, Instant now) {
    private static final int MAX_UNFINISHED = 32;
    private static final int FINISHED_KEPT = 100;

    /** Oldest first. */
    List<StoredCommand> unfinished() {
        return CommandTables.unfinished(sql, device).stream()
                .filter(command -> command.asOf(now).finishedAt().isEmpty())
                .toList();
    }

    /** The command that awaits its receipt. There is at most one, since every request settles the one before. */
    Optional<StoredCommand> delivered() {
        return unfinished().stream()
                .filter(command -> command.state() == CommandState.DELIVERED)
                .findFirst();
    }

    Optional<StoredCommand> find(long number) {
        return CommandTables.find(sql, device, number).map(command -> command.asOf(now));
    }

    /** Throws the reason why no command can be added, if there is one. */
    void requireRoom() {
        List<StoredCommand> waiting = unfinished();
        if (waiting.size() >= MAX_UNFINISHED) {
            throw new CommandConflict(
                    MAX_UNFINISHED + " commands are waiting for this device; cancel one, or wait until it wakes");
        }
        for (StoredCommand command : waiting) {
            if (command.instruction() instanceof Instruction.Handover && !command.isLate(now)) {
                throw new CommandConflict("the device takes no command after the handover " + command.number()
                        + ", which is " + command.state());
            }
        }
        if (CommandTables.lastNumber(sql, device) >= Window.MAX_SEQUENCE) {
            throw new CommandConflict("this device has used up its command numbers");
        }
    }

    /** A number is at least the time, so neither a restored database nor another gateway gives one out again. */
    StoredCommand add(Instruction instruction, long deviceSequence, Duration lifetime) {
        long number = Math.max(CommandTables.lastNumber(sql, device) + 1, now.toEpochMilli());
        StoredCommand command = StoredCommand.queued(number, instruction, deviceSequence, now, lifetime);
        CommandTables.raiseLastNumber(sql, device, number);
        CommandTables.keepNewestFinished(sql, device, FINISHED_KEPT);
        return save(command);
    }

    StoredCommand cancel(StoredCommand command) {
        return save(command.finished(CommandState.CANCELLED, now, ""));
    }

    /** Takes a receipt, and returns the command that the device gets in answer. */
    Optional<StoredCommand> exchange(Receipt receipt) {
        if (receipt.number() > 0) {
            CommandTables.raiseLastNumber(sql, device, receipt.number());
            find(receipt.number()).filter(Mailbox::lacksReceipt).ifPresent(command -> settle(command, receipt));
        }
        for (StoredCommand command : unfinished()) {
            if (command.number() <= receipt.number()) {
                save(command.finished(
                        CommandState.FAILED,
                        now,
                        "outcome unknown: the device has taken a later command, before a restore or from another"
                                + " gateway"));
            } else if (command.isLate(now)) {
                save(command.finished(CommandState.EXPIRED, now, ""));
            } else {
                return Optional.of(save(command.delivered(now)));
            }
        }
        return Optional.empty();
    }

    /** After a restore, a command that looks as if it was never sent may have been. The device knows best. */
    private static boolean lacksReceipt(StoredCommand command) {
        return command.state() == CommandState.DELIVERED
                || command.deliveredAt().isEmpty();
    }

    private void settle(StoredCommand command, Receipt receipt) {
        CommandState end = switch (receipt.status()) {
            case DONE -> CommandState.DONE;
            case FAILED -> CommandState.FAILED;
            case EXPIRED -> CommandState.EXPIRED;
        };
        save(command.delivered(now).finished(end, now, receipt.text()));
    }

    private StoredCommand save(StoredCommand command) {
        CommandTables.save(sql, device, command);
        return command;
    }
}

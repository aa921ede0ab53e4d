package dev.roost.broker.command;

/** The state of the device or of its queue does not allow what an application asks. The message names the cause. */
public final class CommandConflict extends RuntimeException {
    private static final long serialVersionUID = 1;

    CommandConflict(String cause) {
        super(cause, null, false, false);
    }
}

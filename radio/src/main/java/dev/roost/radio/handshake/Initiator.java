package dev.roost.radio.handshake;

import dev.roost.radio.Drop;
import dev.roost.radio.Dropped;
import dev.roost.verifier.DeviceKey;
import dev.roost.verifier.Identity;
import java.nio.ByteBuffer;
import java.util.Optional;

/** A node's end of one handshake. A flight that fails changes nothing, so the caller can wait for a better one. */
public final class Initiator {
    private final NodeCredentials node;
    private final byte session;
    private final Transcript afterHello;
    private final byte[] hello;

    public Initiator(NodeCredentials node, int pan, long extendedAddress, byte session) {
        this.node = node;
        this.session = session;
        afterHello = Transcript.start(pan, extendedAddress);
        FlightWriter out = new FlightWriter(afterHello, Role.INITIATOR);
        out.add(
                MessageType.INITIATOR_HELLO,
                Hello.fresh(Hello.NO_ADDRESS, session, (byte) 0, node.offer()).encode());
        hello = out.bytes();
    }

    /** Flight 1. */
    public byte[] hello() {
        return hello.clone();
    }

    /** Takes flight 2. */
    public Waiting answer(byte[] flight) throws Dropped {
        Alert.throwIfOne(flight, session);
        Transcript transcript = afterHello.copy();
        FlightReader in = new FlightReader(transcript, Role.RESPONDER, flight);
        Hello choice = Hello.parse(in.take(MessageType.RESPONDER_HELLO, Hello.BYTES));
        if (choice.initiatorSession() != session) {
            throw new Dropped(Drop.UNKNOWN_HANDSHAKE, "the hello answers another session");
        }
        Suite suite = node.offer()
                .suiteNamedBy(choice.offer())
                .orElseThrow(() -> FlightReader.bad("the choice is not one of the suites offered"));
        FlightWriter out = new FlightWriter(transcript, Role.INITIATOR);
        Optional<Identity> named = Optional.empty();
        byte[] secret;
        if (suite.exchange() == Exchange.IDENTITY_BASED) {
            Identity gateway = trusted(in.takeIdentity());
            in.end();
            named = Optional.of(gateway);
            NodePairingKey key = node.pairingKey().orElseThrow();
            secret = key.secretWith(gateway);
            out.add(MessageType.IDENTITY, key.identity().toBytes());
        } else {
            byte[] peerPart = in.take(MessageType.KEY_EXCHANGE);
            in.end();
            secret = exchangeKeys(suite.exchange(), peerPart, out);
            proveIdentity(out);
        }
        byte[] master = transcript.master(secret);
        out.addFinished(master);
        return new Waiting(suite, named, transcript, master, out.bytes());
    }

    private static byte[] exchangeKeys(Exchange exchange, byte[] peerPart, FlightWriter out) throws Dropped {
        if (exchange.family() == Exchange.Family.RSA) {
            byte[] secret = RsaKey.newSecret();
            out.add(MessageType.KEY_EXCHANGE, RsaKey.encrypt(peerPart, secret));
            return secret;
        }
        EcdhShare share = EcdhShare.generate(exchange.signing());
        out.add(MessageType.KEY_EXCHANGE, share.publicPart());
        return share.secret(peerPart);
    }

    private void proveIdentity(FlightWriter out) {
        out.add(MessageType.CERTIFICATE, node.key().publicPoint().encode());
        if (node.other().length > 0) {
            out.add(MessageType.OTHER, node.other());
        }
        node.members().forEach(member -> out.add(MessageType.MEMBER, member.encoded()));
        out.addSignature(node.key());
    }

    private Identity trusted(Identity gateway) throws Dropped {
        if (node.gateway().isPresent() && !node.gateway().get().equals(gateway)) {
            throw FlightReader.bad(
                    "the gateway is " + gateway + ", not " + node.gateway().get());
        }
        return gateway;
    }

    /** The handshake between flights 3 and 4. */
    public final class Waiting {
        private final Suite suite;
        private final Optional<Identity> named;
        private final Transcript soFar;
        private final byte[] master;
        private final byte[] flight;

        private Waiting(Suite suite, Optional<Identity> named, Transcript soFar, byte[] master, byte[] flight) {
            this.suite = suite;
            this.named = named;
            this.soFar = soFar;
            this.master = master;
            this.flight = flight;
        }

        /** Flight 3. */
        public byte[] flight() {
            return flight.clone();
        }

        /** Takes flight 4. */
        public Agreement finish(byte[] last) throws Dropped {
            Alert.throwIfOne(last, session);
            Transcript transcript = soFar.copy();
            FlightReader in = new FlightReader(transcript, Role.RESPONDER, last);
            int address = ByteBuffer.wrap(in.take(MessageType.ADDRESS, 2)).getChar();
            Identity gateway = named.isPresent() ? named.get() : takeProof(in);
            in.takeFinished(master);
            return new Agreement(gateway, suite, address, transcript.linkKey(master));
        }

        private Identity takeProof(FlightReader in) throws Dropped {
            DeviceKey key = in.takeKey();
            in.takeSignature(key, suite.exchange().signing());
            return trusted(key.identity());
        }
    }
}

package dev.roost.app.provisioning;

import com.google.common.base.Splitter;
import com.google.zxing.WriterException;
import com.google.zxing.qrcode.decoder.ErrorCorrectionLevel;
import com.google.zxing.qrcode.encoder.ByteMatrix;
import com.google.zxing.qrcode.encoder.Encoder;
import dev.roost.registry.Details;
import dev.roost.verifier.Identity;
import java.util.Locale;

/** What is printed for a device or a kit. */
public record Label(Identity identity, boolean kit, Details details) {
    private static final int QUIET_ZONE = 4;

    /** Upper case takes fewer modules, and letters and digits survive a scanner that is set to another keyboard. */
    public String code() {
        return (kit ? "KIT" : "") + identity.toString().toUpperCase(Locale.ROOT);
    }

    /** The identity in groups of four, for a person to compare. */
    public String readable() {
        return String.join(" ", Splitter.fixedLength(4).split(identity.toString()));
    }

    /** The QR code as a picture that scales. */
    public String svg() {
        ByteMatrix modules;
        try {
            modules = Encoder.encode(code(), ErrorCorrectionLevel.M).getMatrix();
        } catch (WriterException e) {
            throw new IllegalStateException("35 characters always fit a QR code", e);
        }
        StringBuilder path = new StringBuilder();
        for (int y = 0; y < modules.getHeight(); y++) {
            for (int x = 0; x < modules.getWidth(); x++) {
                if (modules.get(x, y) == 1) {
                    path.append('M')
                            .append(x + QUIET_ZONE)
                            .append(' ')
                            .append(y + QUIET_ZONE)
                            .append("h1v1h-1z");
                }
            }
        }
        int size = modules.getWidth() + 2 * QUIET_ZONE;
        return "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 " + size + " " + size
                + "\" shape-rendering=\"crispEdges\"><rect width=\"100%\" height=\"100%\" fill=\"#fff\"/><path d=\""
                + path + "\"/></svg>";
    }
}

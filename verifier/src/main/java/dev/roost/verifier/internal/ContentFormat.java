package dev.roost.verifier.internal;

/** The CoAP Content-Format numbers that Roost speaks. */
public final class ContentFormat {
    public static final int NONE = -1;
    public static final int TEXT = 0;
    public static final int COSE_SIGN1 = 18;
    public static final int LINK_FORMAT = 40;
    public static final int JSON = 50;
    public static final int SENML_JSON = 110;
    public static final int SENML_CBOR = 112;

    private ContentFormat() {}
}

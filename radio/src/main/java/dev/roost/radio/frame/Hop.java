package dev.roost.radio.frame;

/** Who sends a frame to whom. */
public record Hop(int pan, MacAddress source, MacAddress destination) {
    public Hop back() {
        return new Hop(pan, /* source= */ destination, /* destination= */ source);
    }
}

package dev.roost.directory;

/** A registration's number as the short text of its location: base 62, so four characters last for 14 million. */
public final class Handles {
    /** The series in the database from which handles come. */
    public static final String SERIAL = "handle";

    private static final String DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    private static final int LONGEST = 10;

    private Handles() {}

    public static String format(long handle) {
        StringBuilder text = new StringBuilder();
        for (long rest = handle; rest > 0; rest /= DIGITS.length()) {
            text.append(DIGITS.charAt((int) (rest % DIGITS.length())));
        }
        return text.reverse().toString();
    }

    public static String location(long handle) {
        return "/rd/" + format(handle);
    }

    /** The number, or 0, which no registration has, for text that is not a handle. */
    public static long parse(String text) {
        if (text.length() > LONGEST || text.startsWith("0")) {
            return 0;
        }
        long handle = 0;
        for (int i = 0; i < text.length(); i++) {
            int digit = DIGITS.indexOf(text.charAt(i));
            if (digit < 0) {
                return 0;
            }
            handle = handle * DIGITS.length() + digit;
        }
        return handle;
    }
}

package dev.roost.directory.link;

import com.google.common.base.Splitter;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** RFC 3986, section 5.2.4. Java's own normalizing keeps steps above the root, and drops empty segments. */
public final class DotSegments {
    private DotSegments() {}

    /** The absolute path with each {@code .} and {@code ..} carried out. */
    public static String removeFrom(String path) {
        List<String> segments = Splitter.on('/').splitToList(path.substring(1));
        Deque<String> kept = new ArrayDeque<>();
        for (int i = 0; i < segments.size(); i++) {
            String segment = segments.get(i);
            if (segment.equals("..")) {
                kept.pollLast();
            }
            if (!segment.equals(".") && !segment.equals("..")) {
                kept.add(segment);
            } else if (i == segments.size() - 1) {
                kept.add("");
            }
        }
        return "/" + String.join("/", kept);
    }
}

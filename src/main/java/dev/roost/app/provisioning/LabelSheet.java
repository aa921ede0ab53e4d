package dev.roost.app.provisioning;

import com.google.common.html.HtmlEscapers;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Labels of 63 by 30 mm as one page that needs nothing else to print. */
public final class LabelSheet {
    private static final String HEAD = """
            <!doctype html>
            <html lang="en"><meta charset="utf-8"><title>Roost labels</title>
            <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
            <style>
            @page { margin: 10mm }
            body { margin: 0; font: 8pt sans-serif }
            figure { display: inline-flex; align-items: center; box-sizing: border-box; width: 63mm; height: 30mm;
                     margin: 0; border: 0.1mm dashed #999; overflow: hidden; vertical-align: top }
            svg { flex: none; width: 28mm }
            figcaption { max-height: 28mm; overflow: hidden; overflow-wrap: anywhere }
            code, b, span { display: block }
            code { width: 20ch; margin-bottom: 1mm; font-size: 7pt }
            </style>
            """;

    private LabelSheet() {}

    public static String html(List<Label> labels) {
        return labels.stream().map(LabelSheet::figure).collect(Collectors.joining("", HEAD, "\n</html>\n"));
    }

    private static String figure(Label label) {
        return "<figure>" + label.svg() + "<figcaption><code>" + label.readable() + "</code><b>"
                + (label.kit() ? "Kit " : "") + escape(label.details().name()) + "</b><span>"
                + escape(label.details().location()) + "</span></figcaption></figure>";
    }

    private static String escape(@Nullable String text) {
        return text == null ? "" : HtmlEscapers.htmlEscaper().escape(text);
    }
}

package dev.roost.app.cost;

import com.google.common.xml.XmlEscapers;
import java.util.List;

/** Battery life as a bar chart in SVG. */
final class CostPlot {
    private static final int WIDTH = 820;
    private static final int MARGIN = 16;
    private static final int BARS_FROM = 240;
    private static final int LONGEST_BAR = 480;
    private static final int LINE = 20;

    private final StringBuilder body = new StringBuilder();
    private int y;

    private CostPlot() {}

    static String svg(List<Group> groups, Budget budget, String caption) {
        double longest = groups.stream()
                .flatMap(group -> group.choices().stream())
                .mapToDouble(budget::days)
                .max()
                .orElseThrow();
        CostPlot plot = new CostPlot();
        plot.heading("Battery life, by a model and not by measurement");
        plot.y += LINE;
        plot.text(MARGIN, "", caption);
        for (Group group : groups) {
            plot.heading(group.heading());
            group.choices()
                    .forEach(choice -> plot.bar(choice.name(), budget.days(choice) / longest, budget.life(choice)));
        }
        return "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 " + WIDTH + " " + (plot.y + MARGIN)
                + "\" font-family=\"sans-serif\" font-size=\"13\" fill=\"#1c2430\">\n<title>Modelled battery life</title>\n"
                + "<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n" + plot.body + "</svg>\n";
    }

    private void heading(String words) {
        y += LINE + LINE / 2;
        text(MARGIN, " font-weight=\"bold\"", words);
    }

    private void bar(String name, double share, String value) {
        y += LINE;
        int length = (int) Math.max(1, Math.round(share * LONGEST_BAR));
        text(BARS_FROM - 8, " text-anchor=\"end\"", name);
        body.append("<rect x=\"" + BARS_FROM + "\" y=\"" + (y - 12) + "\" width=\"" + length
                + "\" height=\"14\" fill=\"#2b6cb0\"/>\n");
        text(BARS_FROM + length + 6, "", value);
    }

    private void text(int x, String attributes, String words) {
        body.append("<text x=\"" + x + "\" y=\"" + y + "\"" + attributes + ">"
                + XmlEscapers.xmlContentEscaper().escape(words) + "</text>\n");
    }
}

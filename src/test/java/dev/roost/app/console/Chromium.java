package dev.roost.app.console;

import com.google.common.base.Splitter;
import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.WaitForSelectorState;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** The installed Chromium with one tab on a gateway's console. It notes whatever a page must never do. */
final class Chromium implements AutoCloseable {
    private static final Path SCREENSHOTS = Path.of("target", "screenshots");

    final Page page;
    final List<String> faults = new CopyOnWriteArrayList<>();
    private final Playwright playwright =
            Playwright.create(new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
    private final String origin;

    Chromium(String origin) {
        this.origin = origin;
        Browser browser = playwright
                .chromium()
                .launch(new BrowserType.LaunchOptions()
                        .setExecutablePath(executable())
                        .setArgs(List.of("--disable-gpu", "--disable-quic")));
        page = browser.newPage(new Browser.NewPageOptions().setLocale("en-GB"));
        page.onPageError(faults::add);
        page.onDialog(dialog -> {
            faults.add("a script opened a dialog: " + dialog.message());
            dialog.dismiss();
        });
        page.onConsoleMessage(message -> {
            if (message.text().contains("Content Security Policy")) {
                faults.add(message.text());
            }
        });
        page.onRequest(request -> {
            if (!request.url().startsWith(origin + "/") && !request.url().matches("(data|blob):.*")) {
                faults.add("a request left the gateway: " + request.url());
            }
        });
    }

    private static Path executable() {
        return Splitter.on(File.pathSeparator)
                .splitToStream(System.getenv("PATH"))
                .map(folder -> Path.of(folder, "chromium"))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> new AssertionError("chromium is not on the PATH; scripts/test installs it"));
    }

    /** Starts signed out at a desktop's size, and types the token. */
    void signIn(String token) {
        page.setViewportSize(1200, 800);
        page.navigate(origin + "/");
        page.evaluate("sessionStorage.clear()");
        page.reload();
        field("Token").fill(token);
        field("Token").press("Enter");
    }

    void go(String section) {
        page.getByRole(AriaRole.NAVIGATION).getByText(section).click();
        heading(section).waitFor();
    }

    void open(String route) {
        page.navigate(origin + "/console/#/" + route);
    }

    Locator heading(String text) {
        return page.getByRole(
                AriaRole.HEADING, new Page.GetByRoleOptions().setName(text).setLevel(1));
    }

    Locator field(String label) {
        return page.getByLabel(label).and(page.locator("input, select, textarea"));
    }

    Locator button(String text) {
        return page.getByRole(
                AriaRole.BUTTON, new Page.GetByRoleOptions().setName(text).setExact(true));
    }

    void confirm() {
        page.locator("dialog button.primary").click();
        page.locator("dialog").waitFor(new Locator.WaitForOptions().setState(WaitForSelectorState.DETACHED));
    }

    /** Waits until the page shows this text. */
    Locator sees(String text) {
        Locator found = page.getByText(text)
                .filter(new Locator.FilterOptions().setVisible(true))
                .first();
        found.waitFor();
        return found;
    }

    /** Waits for a table row with all these texts. */
    Locator row(String... texts) {
        Locator rows = page.locator("tbody tr");
        for (String text : texts) {
            rows = rows.filter(new Locator.FilterOptions().setHasText(text));
        }
        rows.first().waitFor();
        return rows.first();
    }

    void screenshot(String name) {
        page.locator("#toast").evaluate("toast => toast.replaceChildren()");
        page.screenshot(new Page.ScreenshotOptions()
                .setPath(SCREENSHOTS.resolve(name + ".png"))
                .setFullPage(true));
    }

    @Override
    public void close() {
        playwright.close();
    }
}

package dev.roost.verifier;

import static dev.roost.verifier.Samples.ED25519;
import static dev.roost.verifier.Samples.P256;
import static dev.roost.verifier.Samples.assertRefused;
import static dev.roost.verifier.Samples.pack;
import static org.assertj.core.api.Assertions.assertThat;

import dev.roost.verifier.Samples.Device;
import dev.roost.verifier.internal.SignatureCheck;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Loads the library a second time, as on a platform that ACCP does not serve. */
class WithoutAccpTest {
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void bouncyCastleTakesOverWithoutTheNativeCodeOrTheWholeJar(boolean jarPresent) throws Exception {
        List<URL> classPath = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (jarPresent || !entry.contains("AmazonCorrettoCryptoProvider")) {
                classPath.add(Path.of(entry).toUri().toURL());
            }
        }
        try (URLClassLoader loader =
                new URLClassLoader(classPath.toArray(URL[]::new), ClassLoader.getPlatformClassLoader()) {
                    @Override
                    public URL findResource(String name) {
                        return name.endsWith(".so") || name.endsWith(".dylib") ? null : super.findResource(name);
                    }
                }) {
            Callable<?> application = (Callable<?>) loader.loadClass(Application.class.getName())
                    .getConstructor()
                    .newInstance();

            assertThat(application.call()).isEqualTo(List.of("Bouncy Castle accepted 1", "Bouncy Castle accepted 1"));
        }
    }

    /** Runs inside the second class loader. */
    public static final class Application implements Callable<List<String>> {
        @Override
        public List<String> call() throws Refusal {
            List<String> results = new ArrayList<>();
            for (Device device : List.of(ED25519, P256)) {
                assertRefused(Reason.BAD_SIGNATURE, () -> device.verify(device.cose(300, 1, pack()), Counter.START));
                results.add(SignatureCheck.fastestFor(device.secret().curve()) + " accepted "
                        + device.accept(device.cose(1)).sequence());
            }
            return results;
        }
    }
}

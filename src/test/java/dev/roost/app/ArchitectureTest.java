package dev.roost.app;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.roost.app.operations.sql.DatabaseFile;
import dev.roost.store.Sql;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses CODE = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("dev.roost");

    @Test
    void modulesDependOneWay() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .layer("verifier")
                .definedBy("dev.roost.verifier..")
                .layer("store")
                .definedBy("dev.roost.store..")
                .layer("coap")
                .definedBy("dev.roost.coap..")
                .layer("channel")
                .definedBy("dev.roost.channel..")
                .layer("registry")
                .definedBy("dev.roost.registry..")
                .layer("directory")
                .definedBy("dev.roost.directory..")
                .layer("broker")
                .definedBy("dev.roost.broker..")
                .layer("radio")
                .definedBy("dev.roost.radio..")
                .layer("app")
                .definedBy("dev.roost.app..")
                .whereLayer("verifier")
                .mayNotAccessAnyLayer()
                .whereLayer("store")
                .mayNotAccessAnyLayer()
                .whereLayer("coap")
                .mayOnlyAccessLayers("verifier")
                .whereLayer("registry")
                .mayOnlyAccessLayers("verifier", "store")
                .whereLayer("directory")
                .mayOnlyBeAccessedByLayers("broker", "app")
                .whereLayer("broker")
                .mayOnlyBeAccessedByLayers("app")
                .whereLayer("radio")
                .mayOnlyBeAccessedByLayers("app")
                .whereLayer("radio")
                .mayOnlyAccessLayers("verifier", "store", "channel", "registry")
                .whereLayer("app")
                .mayNotBeAccessedByAnyLayer()
                .check(CODE);
    }

    @Test
    void rulesKnowNothingOfCoap() {
        noClasses()
                .that()
                .resideOutsideOfPackages("..coap..", "dev.roost.app..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.eclipse.californium..", "dev.roost.coap..")
                .check(CODE);
    }

    @Test
    void onlyTheStoreAndBackupsKnowJdbcAndOnlyTheApplicationKnowsMicronaut() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.roost.store..")
                .and()
                .doNotBelongToAnyOf(DatabaseFile.class)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.sql..", "org.sqlite..")
                .check(CODE);
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.roost.app..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.micronaut..")
                .check(CODE);
    }

    @Test
    void statementsStayInPackagesOfTheirOwn() {
        noClasses()
                .that()
                .resideOutsideOfPackages("..sql..", "dev.roost.store..")
                .should()
                .callMethodWhere(DescribedPredicate.describe(
                        "runs a statement",
                        call -> call.getTargetOwner().isEquivalentTo(Sql.class)
                                && !call.getName().equals("afterCommit")))
                .check(CODE);
    }

    @Test
    void theVerifierDoesNoInputOrOutput() {
        noClasses()
                .that()
                .resideInAPackage("dev.roost.verifier..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.net..", "java.nio.file..", "java.nio.channels..", "org.slf4j..")
                .check(CODE);
    }
}

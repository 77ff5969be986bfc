package dev.txprops;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
    private static final JavaClasses SOURCE = new ClassFileImporter()
            .withImportOption(location -> !location.contains("test-classes"))
            .importPackages("dev.txprops");

    @ParameterizedTest(name = "{0} may use {1}")
    @CsvSource({
        "port, port",
        "protocol, port",
        "sim, port",
        "search, sim",
        "check, io sim search",
        "report, io sim search check",
        "jqwik, io sim search check report",
        "catalogue, port protocol sim jqwik"
    })
    void aPackageUsesOnlyThoseBelowIt(String name, String below) {
        String[] allowed = Stream.of((name + " " + below).split(" "))
                .map(ArchitectureTest::own)
                .toArray(String[]::new);
        noClasses()
                .that()
                .resideInAPackage(own(name))
                .should()
                .dependOnClassesThat(resideInAPackage("dev.txprops..").and(resideOutsideOfPackages(allowed)))
                .check(SOURCE);
    }

    @Test
    void aProtocolNeedsOnlyTheJdk() {
        classes()
                .that()
                .resideInAnyPackage(own("protocol"), own("port"))
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(own("protocol"), own("port"), "java..", "javax.sql..", "org.jspecify..")
                .check(SOURCE);
    }

    @Test
    void jqwikStaysReplaceable() {
        noClasses()
                .that()
                .resideInAnyPackage(own("sim"), own("search"), own("report"))
                .should()
                .dependOnClassesThat()
                .resideInAPackage("net.jqwik..")
                .check(SOURCE);
    }

    @Test
    void theCatalogueUsesNothingThatAUserCannot() {
        noClasses()
                .that()
                .resideInAPackage(own("catalogue"))
                .should()
                .dependOnClassesThat()
                .resideInAPackage("..internal..")
                .check(SOURCE);
    }

    @Test
    void nothingDependsOnTheCommandLine() {
        noClasses()
                .that()
                .resideOutsideOfPackage(own("cli"))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(own("cli"), "picocli..")
                .check(SOURCE);
    }

    @Test
    void onlyTheLabsNeedJedis() {
        noClasses()
                .that()
                .resideOutsideOfPackage(own("lab"))
                .should()
                .dependOnClassesThat()
                .resideInAPackage("redis.clients..")
                .check(SOURCE);
    }

    private static String own(String name) {
        return "dev.txprops." + name + "..";
    }
}

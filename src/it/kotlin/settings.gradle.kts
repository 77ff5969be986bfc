pluginManagement {
    repositories { mavenCentral() }
}

rootProject.name = "tickets"

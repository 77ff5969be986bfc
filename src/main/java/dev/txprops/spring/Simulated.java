package dev.txprops.spring;

import dev.txprops.spring.internal.Registrar;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.context.annotation.Import;

/**
 * Puts a Spring Boot test's context under the simulator, and adds a {@link SimulatedService} bean to it. The context
 * starts once, on a new PostgreSQL database in place of its pool; what its migrations leave there is how every run
 * begins. From then on its {@code DataSource}, Redis connection factory, executors and caches lead to the current run.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@Import(Registrar.class)
public @interface Simulated {}

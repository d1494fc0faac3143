package org.ampi4j.testing;

import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a class or method of Jupiter tests or jqwik properties that communicate. They run on thread
 * ranks as usual, and once more in every process of the job that {@link MpiSuite} starts.
 *
 * <p>There, all processes must start the same runs, so a property needs a fixed seed. A process
 * sees only its own rank, so assertions belong inside the rank's body.
 */
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
public @interface OnBothTransports {
  /** The time after which a test, or a property with all its tries, is interrupted. */
  int seconds() default 120;
}

/** Real servers for tests and benchmarks, each in a JVM of its own on free loopback ports. */
package io.headcount.it.services;

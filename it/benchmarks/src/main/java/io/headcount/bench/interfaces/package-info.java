/** {@code it/bench interfaces}: each feature through each way in that offers it. */
package io.headcount.bench.interfaces;

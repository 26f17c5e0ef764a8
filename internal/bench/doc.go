// Package bench holds the benchmarks of whole runs, which `make bench` prints.
// Each measures both sides of its ratio in one run.
package bench

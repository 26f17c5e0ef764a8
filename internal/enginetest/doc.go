// Package enginetest holds one table of behaviour, which both engines must show.
// Its suites are in testdata, in the format that users write.
package enginetest

package main

// Main lets the test binary stand for the command, which the tests run only as a process.
var Main = main

package cover

// Exhaustive tries each change alone on every case.
var Exhaustive = Options{exhaustive: true}

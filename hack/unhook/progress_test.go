package main

import (
	"slices"
	"testing"
	"time"
)

func TestALogGetsProgressSoonAndThenEachHalfMinute(t *testing.T) {
	var start time.Time
	pace := newLogPace(start)

	var due []int
	for second := range 100 {
		if pace.isDue(start.Add(time.Duration(second) * time.Second)) {
			due = append(due, second)
		}
	}

	if want := []int{2, 6, 14, 30, 60, 90}; !slices.Equal(due, want) {
		t.Errorf("lines are due after %v seconds, want %v", due, want)
	}
}

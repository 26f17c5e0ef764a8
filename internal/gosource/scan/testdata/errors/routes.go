package main

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"golang.org/x/sync/errgroup"
)

func selected(l loom) error {
	faults, done := make(chan error), make(chan struct{})
	go func() {
		defer close(done)
		if l.Width == 1 {
			select {
			case faults <- errors.New("is selected"): // want {is selected}
			case <-done:
			}
		}
	}()

	select {
	case <-done:
		return nil
	case err := <-faults:
		return err
	}
}

func grouped(l loom) error {
	group, _ := errgroup.WithContext(context.Background())
	group.Go(func() error {
		if l.Width == 1 {
			return errors.New("is in a group") // want {is in a group}
		}
		return nil
	})
	return group.Wait()
}

func stored(l loom) error {
	var faults sync.Map
	if l.Width == 1 {
		faults.Store("the key", errors.New("is stored")) // want {is stored}
	}
	if fault, ok := faults.Load("the key"); ok {
		return fault.(error)
	}
	return nil
}

func recovered(l loom) (err error) {
	defer func() { err, _ = recover().(error) }()

	if l.Width == 1 {
		panic(errors.New("is recovered")) // want {is recovered}
	}
	if l.Width == 2 {
		panic("is no error")
	}
	return nil
}

var newError = errors.New

func aliased(l loom) error {
	if l.Width == 1 {
		return newError("has an alias") // want {has an alias}
	}
	return nil
}

type byField map[string]string

func (b byField) Error() string { return fmt.Sprint(map[string]string(b)) }

func mapped(l loom) error {
	faults := byField{}
	if l.Width == 1 {
		faults["width"] = "is in a map" // want {is in a map}
	}
	if len(faults) > 0 {
		return faults
	}
	return nil
}

type chain struct{ err error }

func (c *chain) unless(ok bool, why string) *chain {
	if !ok {
		c.err = errors.New(why)
	}
	return c
}

func chained(l loom) error {
	return new(chain).
		unless(l.Width > 0, "is the first link").  // want {is the first link} (in chain.unless)
		unless(l.Name > "", "is the second link"). // want {is the second link} (in chain.unless)
		err
}

type defect struct {
	What string `json:"what"`
}

func tagged(l loom) error {
	var defects []defect
	if l.Width == 1 {
		defects = append(defects, defect{What: "has a tag"}) // want {has a tag}
	}
	if len(defects) > 0 {
		return errors.New(defects[0].What)
	}
	return nil
}

var errUnfit = errors.New("is unfit")

func inPart(err error, part string) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", part, err)
}

func marked(l loom) error {
	if l.Width == 1 {
		return errors.Join(errUnfit, errors.New("is marked")) // want {is marked}
	}
	return inPart(aliased(l), "in the frame")
}

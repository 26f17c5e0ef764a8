// A webhook of the standard library alone, with review types of its own, that refuses with errors.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net/http"
)

type review struct {
	Request  struct{ Object json.RawMessage }
	Response *response `json:"response"`
}

type response struct {
	UID      string   `json:"uid"`
	Allowed  bool     `json:"allowed"`
	Status   *status  `json:"status"`
	Warnings []string `json:"warnings"`
}

type status struct {
	Message string `json:"message"`
}

type loom struct {
	Name, Pause string
	Width       int
	Yarns       []string
	Weaves      []weave
}

type weave string

func (w *weave) UnmarshalJSON(data []byte) error {
	if err := json.Unmarshal(data, (*string)(w)); err != nil {
		return err
	}
	if *w != "plain" {
		return errors.New("is no weave") // want {is no weave}
	}
	return nil
}

func serve(w http.ResponseWriter, r *http.Request) {
	var asked review
	if err := json.NewDecoder(r.Body).Decode(&asked); err != nil {
		http.Error(w, fmt.Errorf("no review: %w", err).Error(), http.StatusBadRequest)
		return
	}

	var l loom
	if err := json.Unmarshal(asked.Request.Object, &l); err != nil {
		why := "unreadable: " + err.Error()
		asked.Response = &response{Status: &status{Message: why}} // want {unreadable:} %s after "is no weave"
	} else {
		asked.Response = judge(l)
	}
	if err := advice(l); err != nil {
		asked.Response.Warnings = append(asked.Response.Warnings, err.Error())
	}
	_ = json.NewEncoder(w).Encode(asked)
}

func judge(l loom) *response {
	err := errors.Join(made(l), sentinels(l), ownTypes(l), helpers(l), wrapped(l), libraries(l), tables(l), indirect(l),
		selected(l), grouped(l), stored(l), recovered(l), aliased(l), mapped(l), chained(l),
		chosen(l), lookedUp(l), missing(l), rows(l), graded(l), raised(l), inspected(l), tagged(l), marked(l),
		firstOf(l, listed), filled(l))
	if err != nil {
		return &response{Status: &status{Message: "refused: " + err.Error()}}
	}
	return &response{Allowed: true}
}

func advice(l loom) error {
	if l.Width == 1 {
		return errors.New("only a warning")
	}
	return nil
}

func unused(l loom) *response {
	return &response{Status: &status{Message: "nothing calls this"}}
}

func ready(w http.ResponseWriter, r *http.Request) {
	if err := retry(func() error { return errors.New("still warming up") }); err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
	}
}

func firstOf(l loom, checks ...func(loom) error) error {
	for _, check := range checks {
		if err := check(l); err != nil {
			return err
		}
	}
	return nil
}

func listed(l loom) error {
	if l.Width == 1 {
		return errors.New("is in a list of checks") // want {is in a list of checks}
	}
	return nil
}

func filled(l loom) error {
	checks := make([]func(int) error, 1)
	checks[0] = func(width int) error {
		if width == 1 {
			return errors.New("is put in the list later") // want {is put in the list later}
		}
		return nil
	}
	return lastOf(l.Width, checks)
}

func lastOf(width int, checks []func(int) error) error { return checks[len(checks)-1](width) }

func main() {
	log.Print(firstOf(loom{}, advice))
	http.HandleFunc("/", serve)
	http.HandleFunc("/ready", ready)
	log.Fatal(fmt.Errorf("serving: %w", http.ListenAndServe("127.0.0.1:0", nil)))
}

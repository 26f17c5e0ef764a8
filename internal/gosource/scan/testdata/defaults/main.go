// A webhook that mutates, with one handler that validates too.
package main

import (
	"encoding/json"
	"errors"
	"log"
	"net/http"
	"strconv"
)

type response struct {
	UID     string                    `json:"uid"`
	Allowed bool                      `json:"allowed"`
	Status  *struct{ Message string } `json:"status"`
	Patch   []byte                    `json:"patch"`
}

type loom struct {
	Name  string
	Width int
	Yarns []string
}

func defaults(l *loom) (patch []string, err error) {
	if l.Width == 0 { // want branch if l.Width == 0
		patch = append(patch, "width")
	} else if l.Width < 0 {
		return nil, errors.New("is negative") // want {is negative}
	} else { // want branch else of if l.Width < 0
		patch = append(patch, "wide")
	}

	for _, yarn := range l.Yarns { // want branch for _, yarn := range l.Yarns
		switch yarn {
		case "silk", "wool": // want branch case "silk", "wool"
			patch = append(patch, yarn)
		case "":
		}
	}

	if l.Name == "" {
		log.Print("only logs")
	}
	if l.Width, err = strconv.Atoi(l.Name); err != nil { // want branch if l.Width, err = strconv.Atoi(l.Name); err != nil
		l.Width = 10
	}
	if err := sound(l); err != nil {
		return nil, err
	}
	for _, step := range []func(*loom) ([]string, error){unthreaded, counted} { // want branch for _, step := range []func(*loom) ([]string, error){unthreaded, counted}
		_, _ = step(l)
	}
	return patch, nil
}

func unthreaded(l *loom) ([]string, error) {
	if l.Width == 1 { // want branch if l.Width == 1
		clear(l.Yarns)
	}
	return nil, nil
}

// counted has the type of a step that patches, and never does.
func counted(l *loom) ([]string, error) {
	for range l.Yarns {
		_ = l.Name
	}
	return nil, nil
}

func sound(l *loom) error {
	for _, yarn := range l.Yarns {
		if yarn == "wire" {
			return errors.New("is no yarn") // want {is no yarn}
		}
	}
	return nil
}

func isWide(l *loom) bool {
	if l.Name == "rug" {
		return l.Width > 200
	}
	return l.Width > 100
}

func respond(w http.ResponseWriter, patch []string, err error) {
	answer := response{Allowed: err == nil}
	if err != nil {
		answer.Status = &struct{ Message string }{err.Error()}
	}
	answer.Patch, _ = json.Marshal(patch)
	_ = json.NewEncoder(w).Encode(answer)
}

func serve(w http.ResponseWriter, r *http.Request) {
	l := &loom{}
	_ = json.NewDecoder(r.Body).Decode(l)

	switch r.URL.Path {
	case "/default": // want branch case "/default"
		patch, err := defaults(l)
		respond(w, patch, err)
	case "/validate":
		var err error
		if isWide(l) {
			err = errors.New("is wide") // want {is wide}
		}
		respond(w, nil, err)
	}
}

func main() { log.Fatal(http.ListenAndServe("127.0.0.1:0", http.HandlerFunc(serve))) }

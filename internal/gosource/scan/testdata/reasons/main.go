// A webhook that makes no errors: it gathers texts, and answers with maps.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"sort"
	"strconv"
	"strings"
)

type loom struct {
	Name  string
	Width int      `json:"width"`
	Yarns []string `json:"yarns"`
}

func listed(l loom) (reasons []string) {
	if l.Width == 1 {
		reasons = append(reasons, "too narrow") // want {too narrow}
	}
	if l.Width == 2 {
		reasons = append(reasons, fmt.Sprintf("%d is even", l.Width)) // want %d {is even}
	}
	if _, err := strconv.Atoi(l.Name); err != nil {
		reasons = append(reasons, err.Error()) // want the error of strconv.Atoi
	}

	// Names that go into one reason are no reasons themselves.
	var missing []string
	for _, yarn := range []string{"warp", "weft"} {
		if len(l.Yarns) == 0 {
			missing = append(missing, yarn)
		}
	}
	if len(missing) > 0 {
		reasons = append(reasons, "lacks "+strings.Join(missing, ", ")) // want {lacks} %s
	}

	// Nor are those in a list, or a default, however they are spelled.
	for _, yarn := range []string{"raw silk", "wool"} {
		if len(l.Yarns) == 1 {
			reasons = append(reasons, "needs "+yarn) // want {needs} %s
		}
	}
	if l.Name != "" && l.Width == 9 {
		reasons = append(reasons, l.Name+" is taken") // want %s {is taken}
	}

	sort.Strings(reasons)
	return reasons
}

func added(l loom) []string {
	var reasons []string
	add := func(format string, values ...any) { reasons = append(reasons, fmt.Sprintf(format, values...)) }
	check := func(ok bool, why string) {
		if !ok {
			reasons = append(reasons, why)
		}
	}

	if l.Width == 3 {
		add("%s is crooked", l.Name) // want %s {is crooked}
	}
	if l.Width == 4 {
		add("is warped") // want {is warped}
	}
	if l.Name != "" {
		check(l.Width != 5, "is checked") // want {is checked} (shared)
	}
	return reasons
}

type violation struct{ field, why string }

type report struct{ violations []violation }

func (r *report) add(field, why string) { r.violations = append(r.violations, violation{field, why}) }

func recorded(l loom) []string {
	r := &report{}
	if l.Width == 6 {
		r.add("spec.width", "is unlucky") // want {is unlucky}
	}

	var lines []string
	for _, v := range r.violations {
		lines = append(lines, v.field+": "+v.why)
	}
	return lines
}

func gathered(w http.ResponseWriter, l loom) {
	reasons := append(append(listed(l), added(l)...), recorded(l)...)

	response := map[string]any{"uid": "", "allowed": len(reasons) == 0}
	if len(reasons) > 0 {
		response["status"] = map[string]any{"code": 403, "message": "refused: " + strings.Join(reasons, "; ")}
	}
	_ = json.NewEncoder(w).Encode(map[string]any{"response": response})
}

func verdict(l loom) (bool, string) {
	if l.Width == 1 {
		return false, "one of a pair" // want {one of a pair}
	}
	if l.Width == 2 {
		return false, "crooked" // want {crooked}
	}
	if l.Width == 3 {
		return false, "" // want denied, with no message
	}
	return true, "all is well"
}

func paired(w http.ResponseWriter, l loom) {
	ok, why := verdict(l)
	_ = json.NewEncoder(w).Encode(map[string]any{"uid": "", "allowed": ok, "status": map[string]string{"message": why}})
}

func chosen(w http.ResponseWriter, l loom) {
	refusal := ""
	if _, err := strconv.Atoi(l.Name); err != nil {
		refusal = "unreadable: " + err.Error() // want {unreadable:} %s
	} else if l.Width == 1 {
		refusal = "the first" // want {the first}
	}
	if l.Width == 2 {
		if refusal != "" {
			refusal += ", "
		}
		refusal += "and another; " // want {and another;}
	} else if l.Width == 3 {
		refusal += "or a third; " // want {or a third;}
	}

	_ = json.NewEncoder(w).Encode(map[string]any{"response": map[string]any{
		"uid": "", "allowed": refusal == "", "status": map[string]any{"message": refusal},
	}})
}

func terse(l loom) string {
	switch l.Width {
	case 1:
		return "narrow" // want {narrow}
	case 2:
		return "wide" // want {wide}
	}
	return ""
}

func built(w http.ResponseWriter, l loom) {
	var text strings.Builder
	if l.Width == 1 {
		text.WriteString("is written") // want {is written}
	}
	if l.Width == 2 {
		fmt.Fprintf(&text, "%s is printed", l.Name) // want %s {is printed}
	}

	response := map[string]any{"uid": "", "allowed": true}
	if text.Len() > 0 {
		response["allowed"] = false
		response["status"] = map[string]any{"message": text.String()}
	} else if why := terse(l); why != "" {
		response["allowed"] = false
		response["status"] = map[string]any{"message": why}
	}
	_ = json.NewEncoder(w).Encode(response)
}

func printed(w http.ResponseWriter, l loom) {
	if l.Width == 1 {
		fmt.Fprintf(w, `{"response":{"uid":%q,"allowed":false,"status":{"message":"is raw"}}}`, l.Name) // want {is raw}
		return
	}

	why := ""
	if l.Width == 2 {
		why = "is quoted" // want {is quoted}
	}
	if l.Width == 3 {
		fmt.Fprintf(w, `{"response":{"uid":%q,"allowed":true}}`, l.Name)
		return
	}
	fmt.Fprintf(w, `{"response":{"uid":%q,"allowed":%t,"status":{"message":%q}}}`, l.Name, why == "", why)
}

func explained(w http.ResponseWriter, l loom) {
	var reasons []string
	if l.Width == 1 {
		reasons = append(reasons, "is tested by the caller") // want {is tested by the caller}
	}
	reply(w, len(reasons) == 0, reasons)
}

func lengthened(w http.ResponseWriter, l loom) {
	if l.Width < 0 {
		why := "is negative" // want {is negative} after ", and nameless"
		if l.Name == "" {
			why += ", and nameless" // want {, and nameless}
		}
		reply(w, false, []string{why})
	}
}

func reply(w http.ResponseWriter, ok bool, reasons []string) {
	response := map[string]any{"uid": "", "allowed": ok}
	if !ok {
		response["status"] = map[string]any{"message": "refused: " + strings.Join(reasons, "; ")}
	}
	_ = json.NewEncoder(w).Encode(response)
}

func main() {
	for i, answer := range []func(http.ResponseWriter, loom){gathered, paired, chosen, built, printed, explained, lengthened} {
		http.HandleFunc("/"+strconv.Itoa(i), func(w http.ResponseWriter, r *http.Request) {
			var l loom
			_ = json.NewDecoder(r.Body).Decode(&l)
			if l.Name == "" {
				l.Name = "no name"
			}
			answer(w, l)
		})
	}
	log.Fatal(http.ListenAndServe("127.0.0.1:0", nil))
}

package spectest

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/unhook/unhook/internal/wording"
	"github.com/unhook/unhook/spec"
)

// subtestNames returns a different name for each case, such as "nodepool/taints/a taint needs a key".
func subtestNames(cases []spec.Case) []string {
	folder := sharedFolder(cases)
	names := make([]string, len(cases))
	times := map[string]int{}

	for i, c := range cases {
		file := strings.TrimPrefix(filepath.ToSlash(c.File), folder)
		name := wording.Join("/", strings.TrimSuffix(file, path.Ext(file)), c.Name)

		// Package testing turns spaces into underscores, and numbers repeats in the order
		// in which they start. That is chance here, so they are numbered first.
		key := strings.ReplaceAll(name, " ", "_")
		if times[key] > 0 {
			name += fmt.Sprintf("#%02d", times[key])
		}
		times[key]++
		names[i] = name
	}

	return names
}

// sharedFolder returns the start that the cases' files have in common, up to a slash.
func sharedFolder(cases []spec.Case) string {
	folder, isFirst := "", true
	for _, c := range cases {
		file := filepath.ToSlash(c.File)
		if file == "" {
			continue
		}
		if isFirst {
			folder, _ = path.Split(file)
			isFirst = false
		}

		for !strings.HasPrefix(file, folder) {
			folder, _ = path.Split(strings.TrimSuffix(folder, "/"))
		}
	}

	return folder
}

package main

import (
	"fmt"
	"html"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"
)

var notLetters = regexp.MustCompile(`\\+[nt]|[^A-Za-z0-9]`)

func letters(text string) string { return notLetters.ReplaceAllString(html.UnescapeString(text), "") }

func allStrings(value gjson.Result, into *strings.Builder) {
	into.WriteString(value.Str + " ")
	if value.Type == gjson.JSON {
		for _, child := range value.ForEach {
			allStrings(child, into)
		}
	}
}

// audited DIR checks an audit against its captures by a cruder method of its own.
// A string is whole if and only if its letters are in the run's last request. That
// tells nothing about one that the server also sends elsewhere, which can only be absent.
func cmdAudited(ts *testscript.TestScript, _ bool, args []string) {
	read := func(name string) gjson.Result { return gjson.Parse(ts.ReadFile(filepath.Join(args[0], name))) }
	recording, audit := read("study/recording.json"), read("audit.json")
	var sent strings.Builder
	allStrings(recording, &sent)
	everything := letters(sent.String())
	checked := 0
	for _, run := range read("results.json").Get("runs").Array() {
		ts.Check(ts.Exec("dyetrace", "show", args[0], run.Get("id").Str, "--request", run.Get("observed.turns").Raw))
		var shown strings.Builder
		allStrings(gjson.Parse(ts.ReadFile("stdout")), &shown)
		request := letters(shown.String())
		for _, text := range audit.Get(fmt.Sprintf(`texts.#(version==%s)#`, run.Get("version").Raw)).Array() {
			original := recorded(recording, text.Get("path").Str)
			if len([]rune(original)) != int(text.Get("sent").Int()) {
				ts.Fatalf("%s is not about %q", text.Raw, original)
			}
			whole, present := text.Get("kept").Int() == text.Get("sent").Int(), strings.Contains(request, letters(original))
			distinctive := len(original) > 30 && strings.Count(everything, letters(original)) == 1 && !gjson.Valid(original)
			if whole && !present || !whole && present && distinctive {
				ts.Fatalf("%s, but its being in the last request is %v", text.Raw, present)
			}
			checked++
		}
	}
	if checked == 0 || checked != int(audit.Get("texts.#").Int()) {
		ts.Fatalf("checked %d strings of %s", checked, audit.Get("texts.#").Raw)
	}
}

// recorded is the string at an audit's path.
func recorded(recording gjson.Result, path string) string {
	names := strings.Split(path, "/")
	root := recording.Get("initialize")
	switch {
	case len(names) > 2 && names[2] == "result":
		root, names = recording.Get(fmt.Sprintf("calls.#(tool==%q)", names[1])), names[2:]
	case len(names) > 2:
		root, names = recording.Get(fmt.Sprintf("lists.%[1]s.#.%[1]s|@flatten|#(name==%[2]q)", names[0], names[1])), names[2:]
	}
	for _, name := range names {
		root = root.Get(gjson.Escape(name))
	}
	return root.Str
}

package main

import (
	"cmp"
	"fmt"
	"html"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"
	"golang.org/x/text/unicode/norm"
)

// This is a second opinion on an audit. It shares no code with the engine, and knows
// nothing of schemas or TypeScript: it only counts the words of each string in the raw
// request, within the stretch that bears the tool's name.

// words is a text's letters and digits, with one space around each run of them.
func words(text string) string {
	fields := strings.FieldsFunc(norm.NFKC.String(html.UnescapeString(text)), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_'
	})
	return " " + strings.Join(fields, "  ") + " "
}

// visit goes through a JSON value, and on into the strings that are JSON themselves.
func visit(value gjson.Result, do func(gjson.Result)) {
	do(value)
	// pi puts a heading before what a script printed.
	_, printed, _ := strings.Cut(value.Str, "\nOutput:\n")
	if inner := strings.TrimSpace(cmp.Or(printed, value.Str)); inner != "" && strings.ContainsAny(inner[:1], "{[") && gjson.Valid(inner) {
		value = gjson.Parse(inner)
	}
	if value.Type == gjson.JSON {
		for _, child := range value.ForEach {
			visit(child, do)
		}
	}
}

func allWords(value gjson.Result) string {
	var all strings.Builder
	visit(value, func(inner gjson.Result) {
		if inner.Type != gjson.JSON {
			all.WriteString(words(inner.String()) + "|")
		}
	})
	return all.String()
}

// definitionOf is the words of the largest object that has a tool's name as a field, or of the text that has it as its heading.
func definitionOf(request gjson.Result, name string) (largest string) {
	visit(request, func(value gjson.Result) {
		named := strings.HasPrefix(value.Str, "### `"+name+"`")
		for _, field := range []string{"name", "tool_name", "path"} {
			named = named || value.IsObject() && value.Get(field).Str == name && value.Get("description").Exists()
		}
		// Mistral Vibe and Qwen Code print several definitions in one text.
		for _, form := range [][2]string{{"// function: " + name + "\n", "// function: "}, {`<function>{"name":"` + name + `"`, "</function>"}} {
			if _, rest, found := strings.Cut(value.Str, form[0]); found {
				own, _, _ := strings.Cut(rest, form[1])
				if value, named = gjson.Parse(`{"name":""`+own), true; !gjson.Valid(value.Raw) {
					value = gjson.Result{Type: gjson.String, Str: own}
				}
			}
		}
		// So does pi, with the name after the description.
		for _, own := range strings.Split(value.Str, "<tool>\n")[1:] {
			if strings.Contains(own, "declare const tools: { "+name+"(") {
				value, named = gjson.Result{Type: gjson.String, Str: own}, true
			}
		}
		if !named {
			return
		}
		if text := allWords(value); len(text) > len(largest) {
			largest = text
		}
	})
	return largest
}

// tally is the strings with the same words in one place, and how many of them an audit calls whole.
type tally struct {
	paths []string
	whole int
}

// audited DIR holds every arrival and every loss in an audit against the run's last request.
func cmdAudited(ts *testscript.TestScript, _ bool, args []string) {
	read := func(name string) gjson.Result { return gjson.Parse(ts.ReadFile(filepath.Join(args[0], name))) }
	audit := read("audit.json")
	checked := 0
	for _, run := range read("results.json").Get("runs").Array() {
		recording := givenTo(read("study/recording.json"), run.Get("app").Str+"@"+run.Get("version").Str)
		ts.Check(ts.Exec("dyetrace", "show", args[0], run.Get("id").Str, "--request", run.Get("observed.turns").Raw))
		request, own := gjson.Parse(ts.ReadFile("stdout")), fmt.Sprintf(`#(version==%s)#|#(app==%s)#`, run.Get("version").Raw, run.Get("app").Raw)
		// Strings are tallied by their tool, or under "" if they are no part of a definition.
		tallies := map[string]map[string]*tally{}
		for _, text := range audit.Get("texts." + own).Array() {
			path := text.Get("path").Str
			original, tool := recorded(recording, path)
			if len([]rune(original)) != int(text.Get("sent").Int()) {
				ts.Fatalf("%s is not about %q", text.Raw, original)
			}
			if tallies[tool] == nil {
				tallies[tool] = map[string]*tally{}
			}
			key := words(original)
			t := cmp.Or(tallies[tool][key], &tally{})
			t.paths, tallies[tool][key] = append(t.paths, path), t
			if text.Get("kept").Int() == text.Get("sent").Int() {
				t.whole++
			}
			checked++
		}
		// A result's text often repeats its structured part, keys and all.
		sent := allWords(recording) + words(recording.Get("calls.#.result.structuredContent").Raw)
		disagreements := compareTallies(tallies[""], allWords(request), sent, 30)
		for _, tool := range audit.Get("tools." + own).Array() {
			entry := toolEntry(recording, tool.Get("tool").Str)
			if tool.Get("fate").Str == "dropped" {
				if strings.Contains(allWords(request), words(entry.Get("description").Str)) {
					disagreements = append(disagreements, tool.Get("tool").Str+" is dropped, yet its description is there")
				}
				continue
			}
			shown := definitionOf(request, tool.Get("name").Str)
			// Some apps put the instructions into each definition.
			shown = strings.ReplaceAll(shown, cmp.Or(strings.TrimSpace(words(recording.Get("initialize.instructions").Str)), "|"), "|")
			disagreements = append(disagreements, compareTallies(tallies[tool.Get("tool").Str], shown, allWords(entry)+keyWords(entry), 0)...)
		}
		if len(disagreements) > 0 {
			ts.Fatalf("%s disagrees with its raw request:\n%s", run.Get("id"), strings.Join(disagreements, "\n"))
		}
	}
	if checked == 0 || checked != int(audit.Get("texts.#").Int()) {
		ts.Fatalf("checked %d strings of %s", checked, audit.Get("texts.#").Raw)
	}
	ts.Logf("%d strings agree", checked)
}

// givenTo is a recording with only what a release was given.
func givenTo(recording gjson.Result, release string) gjson.Result {
	given := recording
	for _, view := range recording.Get("views").Array() {
		if view.Get("lists").Exists() && strings.Contains(view.Get("clients").Raw, `"`+release+`"`) {
			given = view
		}
	}
	return gjson.Parse(fmt.Sprintf(`{"initialize":%s,"lists":%s,"calls":%s}`,
		cmp.Or(given.Get("initialize").Raw, given.Get("discover").Raw, "{}"), given.Get("lists").Raw, cmp.Or(recording.Get("calls").Raw, "[]")))
}

// compareTallies lists where an audit and the words that were shown disagree. What arrived must
// be there. Of what was lost there must be fewer copies than the server sent, unless
// those are explained: the server sends the same words in another role, or they are
// shorter than distinctive and so may be the app's own.
func compareTallies(tallies map[string]*tally, shown, sent string, distinctive int) (disagreements []string) {
	left := shown
	// Longer strings go first and are struck out, so that a title is not counted within a description.
	for _, key := range slices.SortedFunc(maps.Keys(tallies), func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) }) {
		if strings.TrimSpace(key) == "" {
			continue
		}
		t, copies := tallies[key], strings.Count(left, key)
		// A definition is shown once for each use, so the copies of its whole strings cannot be counted.
		isInlined := t.whole > 0 && strings.Contains(t.paths[0], "/$defs/")
		explained := isInlined || strings.Count(sent, key) > len(t.paths) || len(key) < distinctive || isTypeScript(key)
		if t.whole > 0 && !strings.Contains(shown, key) || t.whole < len(t.paths) && copies > t.whole && copies >= len(t.paths) && !explained {
			disagreements = append(disagreements, fmt.Sprintf("%d of %v are whole, and there are %d copies", t.whole, t.paths, copies))
		}
		if copies > 0 {
			left, sent = strings.ReplaceAll(left, key, "|"), strings.ReplaceAll(sent, key, "|")
		}
	}
	return disagreements
}

// isTypeScript reports whether some words are those that a declaration has in any case.
func isTypeScript(key string) bool {
	return slices.Contains([]string{"string", "number", "boolean", "null", "unknown", "true", "false", "default", "key", "Array"}, strings.TrimSpace(key))
}

func keyWords(entry gjson.Result) (all string) {
	visit(entry, func(value gjson.Result) {
		for key := range value.ForEach {
			all += words(key.Str) + "|"
		}
	})
	return all
}

func toolEntry(recording gjson.Result, name string) gjson.Result {
	return recording.Get(fmt.Sprintf("lists.tools.#.tools|@flatten|#(name==%q)", name))
}

// recorded is the string at an audit's path, and the tool whose definition it is in.
func recorded(recording gjson.Result, path string) (text, tool string) {
	names := strings.Split(path, "/")
	root := recording.Get("initialize")
	switch {
	case names[0] == "serverInfo" && !root.Get("serverInfo").Exists():
		root, names = root.Get(`_meta.io\.modelcontextprotocol/serverInfo`), names[1:]
	case len(names) > 2 && names[2] == "result":
		root, names = recording.Get(fmt.Sprintf("calls.#(tool==%q)", names[1])), names[2:]
	case names[0] == "tools":
		root, names, tool = toolEntry(recording, names[1]), names[2:], names[1]
	case len(names) > 2:
		root, names = recording.Get(fmt.Sprintf("lists.%[1]s.#.%[1]s|@flatten|#(name==%[2]q)", names[0], names[1])), names[2:]
	}
	for _, name := range names {
		root = root.Get(gjson.Escape(name))
	}
	return root.Str, tool
}

package main

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"
)

// This is a second opinion on a study, as audited_test.go is on an audit. It parses no wire format and knows no
// way to a tool. It takes what the servers really sent from the MCP log, and searches the raw requests for it.

// traced DIR holds the markers and the tools of every run against its raw requests.
func cmdTraced(ts *testscript.TestScript, _ bool, args []string) {
	results := gjson.Parse(ts.ReadFile(filepath.Join(args[0], "results.json")))
	checked, markerWords := 0, map[[2]string]string{}
	for _, run := range results.Get("runs").Array() {
		show := func(flags ...string) string {
			ts.Check(ts.Exec("dyetrace", append([]string{"show", args[0], run.Get("id").Str}, flags...)...))
			return ts.ReadFile("stdout")
		}
		if run.Get("status").Str != "ok" {
			ts.Fatalf("%s is not valid: %s", run.Get("id"), run.Get("cause"))
		}
		var requests strings.Builder
		for _, n := range lastRequestsOf(run) {
			requests.WriteString(show("--request", strconv.Itoa(n)))
		}
		sent, descriptions := sentStrings(show("--mcp"))
		var disagreements []string
		for name, marker := range run.Get("observed.markers").ForEach {
			key := [2]string{run.Get("scenario").Str, name.Str}
			if markerWords[key] == "" {
				markerWords[key] = markerWord.FindStringSubmatch(strings.Join(strings.Fields(show("--marker", name.Str)), " "))[1]
			}
			if fault := markerFault(marker, markerWords[key], sent, requests.String()); fault != "" {
				disagreements = append(disagreements, name.Str+" "+fault)
			}
			checked++
		}
		for ref, tool := range run.Get("observed.tools").ForEach {
			_, name, _ := strings.Cut(ref.Str, "/")
			start := descriptions[name][:min(20, len(descriptions[name]))]
			if there := strings.Contains(requests.String(), start); start != "" && (tool.Get("offered").Str == "unreachable" && there || tool.Get("schema").IsObject() && !there) {
				disagreements = append(disagreements, fmt.Sprintf("%s is %s, and its description is there: %t", ref.Str, tool.Get("offered"), there))
			}
		}
		if fault := toolsFault(run.Get("observed.toolCounts"), sent, requests.String()); fault != "" {
			disagreements = append(disagreements, fault)
		}
		if len(disagreements) > 0 {
			ts.Fatalf("%s disagrees with its raw requests:\n%s", run.Get("id"), strings.Join(disagreements, "\n"))
		}
	}
	if checked == 0 {
		ts.Fatalf("there was no marker to check")
	}
}

var (
	markerWord = regexp.MustCompile(`is the word "([^"]+)"`)
	// paddingUnit finds a position in ASCII padding. With its separator it is ten characters long.
	paddingUnit = regexp.MustCompile(`[a-z]{3}\d{6}`)
	// fillerDescription starts the description of a generated tool.
	fillerDescription = regexp.MustCompile(`Depot \d+: \w+ its \w+`)
)

// lastRequestsOf numbers the first request, the last, and any whose successor does not repeat it.
func lastRequestsOf(run gjson.Result) (numbers []int) {
	requests := run.Get("observed.requests").Array()
	for i := range requests {
		if i == 0 || i+1 == len(requests) || !requests[i+1].Get("keepsPrefix").Bool() {
			numbers = append(numbers, i+1)
		}
	}
	return numbers
}

// sentStrings lists the strings in the servers' messages, and the descriptions among them by their items' names.
func sentStrings(log string) (sent []string, descriptions map[string]string) {
	descriptions = map[string]string{}
	for line := range strings.Lines(log) {
		if _, message, fromServer := strings.Cut(line, " -> {"); fromServer {
			visit(gjson.Parse("{"+message), func(value gjson.Result) {
				if value.Type == gjson.String {
					sent = append(sent, value.Str)
				} else if value.Get("inputSchema").Exists() {
					descriptions[value.Get("name").Str] = value.Get("description").Str
				}
			})
		}
	}
	return sent, descriptions
}

// markerFault says how a marker's observation differs from the count of its word and of its string's padding.
func markerFault(marker gjson.Result, word string, sent []string, requests string) string {
	if there := strings.Contains(requests, word); there != marker.Get("seen").Bool() {
		return fmt.Sprintf("has seen %s, and its word is there: %t", marker.Get("seen"), there)
	}
	arrived := map[string]bool{}
	for _, unit := range paddingUnit.FindAllString(requests, -1) {
		arrived[unit] = true
	}
	for _, text := range sent {
		units := paddingUnit.FindAllString(text, -1)
		if !strings.Contains(text, word) || len(units) == 0 {
			continue
		}
		counted := 0
		for _, unit := range units {
			if arrived[unit] {
				counted += 9
			}
		}
		// The string's own words are no padding, and each cut may break a unit.
		slack := len(text) - len(units)*10 + 20*len(marker.Get("ranges").Array())
		if kept := int(marker.Get("kept").Int()); kept < counted || kept > counted*10/9+slack {
			return fmt.Sprintf("has kept %d, and %d characters of its padding are there", kept, counted)
		}
	}
	return ""
}

// toolsFault holds the counts of the tools against the generated ones, whose descriptions are all different.
func toolsFault(counts gjson.Result, sent []string, requests string) string {
	distinct := func(text string) (found map[string]bool) {
		found = map[string]bool{}
		for _, description := range fillerDescription.FindAllString(text, -1) {
			found[description] = true
		}
		return found
	}
	listed, arrived := distinct(strings.Join(sent, "\n")), distinct(requests)
	// A provider keeps a tool that is marked like this from the model, so it is in the request without having arrived.
	gjson.ForEachLine(requests, func(request gjson.Result) bool {
		for _, hidden := range request.Get("tools.#(defer_loading==true)#.description").Array() {
			delete(arrived, fillerDescription.FindString(hidden.Str))
		}
		return true
	})
	lost := len(listed) - len(arrived)
	switch count := func(field string) int { return int(counts.Get(field).Int()) }; {
	case len(arrived) > count("upfront")+count("deferred"):
		return fmt.Sprintf("the tools are %s, and %d generated ones are there", counts.Raw, len(arrived))
	case lost > count("deferred")+count("unreachable")+count("unknown"):
		return fmt.Sprintf("the tools are %s, and %d generated ones are not there", counts.Raw, lost)
	}
	return ""
}

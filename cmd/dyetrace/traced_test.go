package main

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"
)

// This is a second opinion on a study, as audited_test.go is on an audit. It parses no wire format and knows no
// way to a tool. It takes what the servers really sent from the MCP log, and searches the raw requests for it.

// traced DIR holds the markers, the tools and the skills of every run against its raw requests.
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
		// listing has those before any skill is loaded, whose file repeats its description.
		var requests, listing strings.Builder
		for _, n := range lastRequestsOf(run) {
			requests.WriteString(show("--request", strconv.Itoa(n)))
		}
		for i, request := range run.Get("observed.requests").Array() {
			if run.Get("observed.skillCounts").Exists() && request.Get("after").Str == "prompt" {
				listing.WriteString(show("--request", strconv.Itoa(i+1)))
			}
		}
		sent, descriptions := sentStrings(show("--mcp"))
		var disagreements []string
		for name, marker := range run.Get("observed.markers").ForEach {
			key := [2]string{run.Get("scenario").Str, name.Str}
			if markerWords[key] == "" {
				markerWords[key] = markerWord.FindStringSubmatch(strings.Join(strings.Fields(show("--marker", name.Str)), " "))[1]
			}
			in, within := results.Get(fmt.Sprintf(`scenarios.#(name==%q).markers.#(name==%q).in`, key[0], key[1])).Str, requests.String()
			if strings.Contains(in, "/skills/") && strings.HasSuffix(in, "/description") {
				within = listing.String()
			}
			if fault := cmp.Or(markerFault(marker, markerWords[key], sent, within), paddingFault(marker, markerWords[key], sent, within)); fault != "" {
				disagreements = append(disagreements, name.Str+" "+fault)
			}
			checked++
		}
		if fault := skillsFault(run.Get("observed"), strings.ReplaceAll(listing.String(), `\n`, " ")); fault != "" {
			disagreements = append(disagreements, fault)
		}
		for ref, tool := range run.Get("observed.tools").ForEach {
			_, name, _ := strings.Cut(ref.Str, "/")
			start := descriptions[name][:min(20, len(descriptions[name]))]
			if there := strings.Contains(requests.String(), start); start != "" && (tool.Get("offered").Str == "unreachable" && there || tool.Get("schema").IsObject() && !there) {
				disagreements = append(disagreements, fmt.Sprintf("%s is %s, and its description is there: %t", ref.Str, tool.Get("offered"), there))
			}
		}
		if run.Get("gateways").Exists() {
			disagreements = append(disagreements, hopFaults(run, show, requests.String(), func(name string) string { return markerWords[[2]string{run.Get("scenario").Str, name}] })...)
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
	// fillerSkill matches the name of a generated skill, and fillerSkillText its whole description.
	fillerSkill     = regexp.MustCompile(`[a-z]+-[a-z]+-\d{3}\b`)
	fillerSkillText = regexp.MustCompile(`Depot \d+: how to [\w .,]+? on which it is due\.`)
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

// paddingFault is for a string that is in no MCP message, and is mostly padding. Its padding is the first that follows its word.
func paddingFault(marker gjson.Result, word string, sent []string, requests string) string {
	const longestOpening = 100
	_, rest, _ := strings.Cut(requests, word)
	unit := paddingUnit.FindString(rest[:min(len(rest), longestOpening)])
	if unit == "" || marker.Get("sent").Int() <= longestOpening || strings.Contains(strings.Join(sent, " "), word) {
		return ""
	}
	counted := 10 * len(distinct(regexp.MustCompile(unit[:3]+`\d{6}`), requests))
	if kept := int(marker.Get("kept").Int()); kept < counted*9/10 || kept > counted+longestOpening+20*len(marker.Get("ranges").Array()) {
		return fmt.Sprintf("has kept %d, and about %d characters of its padding are there", kept, counted)
	}
	return ""
}

func distinct(pattern *regexp.Regexp, text string) map[string]bool {
	found := map[string]bool{}
	for _, match := range pattern.FindAllString(text, -1) {
		found[match] = true
	}
	return found
}

// skillsFault holds the named skills against their names, and the counts against the generated ones. A folder in a tree is no entry.
// The name of one that the app was never given may still be an ordinary word of the app's.
func skillsFault(observed gjson.Result, requests string) string {
	for ref, skill := range observed.Get("skills").ForEach {
		there := regexp.MustCompile(`\b` + path.Base(ref.Str) + `\b[^/]`).MatchString(requests)
		if listed := skill.Get("listed").Str; listed == "unknown" || listed != "untried" && there != (listed != "missing") {
			return fmt.Sprintf("the skill %s is %s, and its name is there: %t", ref.Str, listed, there)
		}
	}
	counts := observed.Get("skillCounts")
	names, texts := len(distinct(fillerSkill, requests)), len(distinct(fillerSkillText, requests))
	// An app's own words may look like a generated name, so there can be a few more of those.
	if listed := int(counts.Get("described").Int() + counts.Get("cut").Int() + counts.Get("named").Int()); counts.Exists() && len(observed.Get("skills").Map()) == 0 &&
		(texts != int(counts.Get("described").Int()) || names < listed || names > listed+3) {
		return fmt.Sprintf("the skills are %s, and %d names and %d whole descriptions are there", counts.Raw, names, texts)
	}
	return ""
}

// toolsFault holds the counts of the tools against the generated ones, whose descriptions are all different.
func toolsFault(counts gjson.Result, sent []string, requests string) string {
	listed, arrived := distinct(fillerDescription, strings.Join(sent, "\n")), distinct(fillerDescription, requests)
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

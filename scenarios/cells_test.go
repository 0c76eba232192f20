package scenarios_test

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/tidwall/gjson"

	"github.com/dyetrace/dyetrace/scenarios"
)

// reading gives an agent's cell of a table. It panics if the findings do not back any.
type reading func(agent string) string

func findingsOf(study string) gjson.Result {
	text, err := scenarios.Files.ReadFile(study + "/findings.json")
	if err != nil {
		panic(err)
	}
	return gjson.ParseBytes(text)
}

// lookUp finds an agent's entry in a section of the findings, in the first scenario of "STUDY" or "STUDY/SCENARIO" that has it.
func lookUp(source, section, agent, key string) gjson.Result {
	study, scenario, _ := strings.Cut(source, "/")
	for name, agents := range findingsOf(study).Get(section).ForEach {
		if found := agents.Map()[agent].Map()[key]; found.Exists() && (scenario == "" || scenario == name.Str) {
			return found
		}
	}
	return gjson.Result{}
}

// of words what was observed of a subject.
func of(source, subject string, word func(gjson.Result) string) reading {
	return func(agent string) string {
		found := lookUp(source, "observed", agent, subject)
		if !found.Exists() || found.Get("varies").Exists() {
			panic(fmt.Sprintf("%s has no one finding on %q for %s", source, subject, agent))
		}
		return word(found)
	}
}

// named has the words for each value that a field may have.
func named(field string, words map[string]string) func(gjson.Result) string {
	return func(found gjson.Result) string {
		word, known := words[found.Get(field).String()]
		if !known {
			panic(fmt.Sprintf("there are no words for %s in %s", field, found))
		}
		return word
	}
}

func share(part, whole gjson.Result) string {
	switch part.Int() {
	case 0:
		return "none"
	case whole.Int():
		return "all"
	}
	return humanize.Comma(part.Int())
}

func kept(source, marker string) reading {
	return of(source, "marker "+marker, func(m gjson.Result) string { return share(m.Get("kept"), m.Get("sent")) })
}

func shown(marker string) reading {
	return of("on-screen", "marker "+marker, func(m gjson.Result) string { return share(m.Get("shown"), m.Get("sent")) })
}

func seen(source, marker string) reading {
	return of(source, "marker "+marker, named("seen", map[string]string{"true": "yes", "false": "no"}))
}

// arrival says where a marker first stands or, if the model had to ask, after which step.
func arrival(marker string) reading {
	return of("channels", "marker "+marker, func(m gjson.Result) string {
		if m.Get("after").Str == "prompt" {
			return named("place", map[string]string{"system": "system", "user": "user message", "tools": "at once"})(m)
		}
		return named("after", map[string]string{"": "never", "find": "after a lookup", "call": "after a step", "read": "when read"})(m)
	})
}

// either names those of two markers that arrive.
func either(first, firstWord, second, secondWord string) reading {
	return func(agent string) string {
		words := map[string]string{"yesyes": "both", "yesno": firstWord, "noyes": secondWord, "nono": "neither"}
		return words[seen("results", first)(agent)+seen("results", second)(agent)]
	}
}

// offered has one word for a tool that the model can reach, and one for a tool that it cannot.
func offered(source, tool, yes, no string) reading {
	return of(source, "tool "+tool, named("offered", map[string]string{"upfront": yes, "deferred": yes, "unreachable": no}))
}

// renamed says what is left of a tool's name.
func renamed(source, tool, name string) reading {
	return of(source, "tool "+tool, func(found gjson.Result) string {
		switch given := found.Get("name").Str; {
		case found.Get("offered").Str == "unreachable":
			return "dropped"
		case strings.HasSuffix(given, name):
			return "kept"
		}
		return "changed"
	})
}

// passes takes pairs of an expectation and its words, and gives the words of the first that passes for the agent.
func passes(source string, pairs ...string) reading {
	return func(agent string) string {
		for pair := range slices.Chunk(pairs, 2) {
			if lookUp(source, "verdicts", agent, pair[0]).Str == "pass" {
				return pair[1]
			}
		}
		panic(fmt.Sprintf("in %s none of %q passes for %s", source, pairs, agent))
	}
}

// as reads the agent that has a suffix to its name.
func (r reading) as(suffix string) reading {
	return func(agent string) string { return r(agent + suffix) }
}

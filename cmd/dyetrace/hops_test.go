package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// side is the raw traffic that came out of a hop, towards the model.
type side struct{ after, text string }

// rawSides lists them from the server's on. The model's requests are the last.
func rawSides(run gjson.Result, show func(...string) string, requests string) []side {
	log, timeline := show("--mcp"), strings.Join(strings.Fields(show()), " ")
	towardsApp := func(via string) string {
		return strings.Join(regexp.MustCompile(`(?m)^ *[\d.]+ \S+`+regexp.QuoteMeta(via)+` -> .*$`).FindAllString(log, -1), "\n")
	}
	sides, last := []side{{"", towardsApp("")}}, "app"
	gateways := run.Get("gateways").Array()
	for _, gateway := range slices.Backward(gateways) {
		if name := gateway.Get("name").Str; !gateway.Get("provider").Exists() {
			sides = append(sides, side{name, towardsApp(" via " + name)})
		}
	}
	for _, gateway := range gateways {
		if name := gateway.Get("name").Str; gateway.Get("provider").Exists() {
			var bodies strings.Builder
			for _, match := range regexp.MustCompile(`#(\d+) POST \S+, into `+name).FindAllStringSubmatch(timeline, -1) {
				bodies.WriteString(show("--exchange", match[1]))
			}
			sides, last = append(sides, side{last, bodies.String()}), name
		}
	}
	return append(sides, side{last, requests})
}

// hopFaults holds each lostAt and changedAt of a run against a search of the traffic on both sides of every hop.
func hopFaults(run gjson.Result, show func(...string) string, requests string, wordOf func(marker string) string) (faults []string) {
	sides := rawSides(run, show, requests)
	check := func(what, needle string, lostAt gjson.Result) {
		first := slices.IndexFunc(sides, func(s side) bool { return !strings.Contains(strings.ReplaceAll(s.text, `": "`, `":"`), needle) })
		// Of a text that the server never sent, this search cannot tell who held it back.
		if first != 0 && lostAt.Str != sides[max(0, first)].after {
			faults = append(faults, fmt.Sprintf("%s is lost at %q, and it is first missing after %q", what, lostAt.Str, sides[max(0, first)].after))
		}
	}
	for name, marker := range run.Get("observed.markers").ForEach {
		needle := wordOf(name.Str)
		if marker.Get("fate").Str == "cut" {
			needle = regexp.MustCompile(needle + `[^"]*`).FindString(sides[0].text)
		}
		if marker.Get("unsent").Str != "no-step" { // a gateway may fetch that unasked
			check(name.Str, needle, marker.Get("lostAt"))
		}
	}
	if picture := regexp.MustCompile(`"data":"(.{40})`).FindStringSubmatch(sides[0].text); picture != nil {
		for path, media := range run.Get("observed.media").ForEach {
			if media.Get("asText").Bool() {
				// As text, its field's name is escaped or gone.
				picture[1] = `"data":"` + picture[1]
			}
			check(path.Str, picture[1], media.Get("lostAt"))
		}
	}
	var changers []string
	for _, names := range run.Get("observed.tools.@values.#.schema.changedAt|@flatten").Array() {
		changers = append(changers, names.Str)
	}
	for i, s := range sides[1:] {
		if s.after != "app" && strings.Contains(sides[i].text, "$ref") && !strings.Contains(s.text, "$ref") && !slices.Contains(changers, s.after) {
			faults = append(faults, "a $ref is gone after "+s.after+", which is said to change no schema")
		}
	}
	return faults
}

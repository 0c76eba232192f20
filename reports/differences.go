package reports

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/dyetrace/dyetrace/engine/result"
)

// differenceSign starts the label of a row that is there because the agents differ in it.
const differenceSign = "≠\u00a0"

const differencesLegend = "A row with ≠ is there because the agents differ in it. Its label is the path that a want would take. " +
	"`dyetrace show DIR SCENARIO` puts what each side sent beside what the other got."

func hasDifferences(all []matrix) bool {
	return slices.ContainsFunc(all, func(m matrix) bool { return m.HasDifferences })
}

// fieldOrder has the observation's fields that are compared, the most telling first. The others have rows of their own.
var fieldOrder = []string{"calls", "servers", "replies", "markers", "media", "numbers", "results", "texts", "tools", "toolOrder", "person", "subagents", "codeMode", "searched"}

var (
	// incidental are the paths whose values differ from run to run, or name the app, or only repeat another path's.
	incidental = regexp.MustCompile(`^calls\[\d+\]\.(meta|seconds)$|^servers\..*\.(log|client|env|headers|methods|auth)$|` +
		`\.(request|path|present|during|ranges|keptBytes|keptUTF16|whole|seen|untried|digest|screen)$|^numbers\..*\.rounded$|` +
		`\.counts\.(initialize|"notifications/initialized"|"server/discover")$`)
	// undivided are the paths whose values are compared as a whole.
	undivided  = regexp.MustCompile(`\.(arguments|clientCapabilities)$`)
	plainLabel = regexp.MustCompile(`^[A-Za-z]\w*$`)
)

// addDifferences adds a row for all else in which the agents differ. It is for a scenario that says nowhere what it is about.
func (m *matrix) addDifferences() {
	const mostRows = 24
	flat := map[*result.Observed]map[string]string{}
	var samples []map[string]string
	for _, column := range m.Columns {
		for i, run := range column.Valid() {
			if flat[run.Observed] = flatten(run.Observed); i == 0 {
				samples = append(samples, flat[run.Observed])
			}
		}
	}
	paths := differingPaths(samples)
	shown, more := first(paths, mostRows)
	for _, path := range shown {
		alike := commonStart(samples, path)
		m.add(differenceSign+path, "", func(o *result.Observed) string { return differingPart(cmp.Or(flat[o][path], "-"), alike) })
	}
	if more > 0 {
		m.add(fmt.Sprintf("%sand %s more", differenceSign, thousands(more)), "", func(*result.Observed) string { return "see --observed" })
	}
	m.HasDifferences = len(paths) > 0
}

// flatten has the JSON of each value that is compared, by its path.
func flatten(o *result.Observed) map[string]string {
	flat := map[string]string{"len(calls)": fmt.Sprint(len(o.Calls))}
	var add func(path string, value gjson.Result)
	add = func(path string, value gjson.Result) {
		switch {
		case incidental.MatchString(path):
		case path == "calls":
			for i, call := range value.Array() {
				add(fmt.Sprintf("calls[%d]", i), call)
			}
		case value.IsObject() && !undivided.MatchString(path):
			for key, child := range value.ForEach {
				label := key.Raw
				if plainLabel.MatchString(key.Str) {
					label = key.Str
				}
				add(path+"."+label, child)
			}
		default:
			flat[path] = value.Get(`@pretty:{"sortKeys":true}|@ugly`).Raw
		}
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(o) // it was read from JSON, or written as that
	for _, field := range fieldOrder {
		add(field, gjson.Get(text.String(), field))
	}
	return flat
}

// differingPaths leaves out the rest of a text or a tool if its fate differs, since all else follows from that.
// It also leaves out what only one of the samples has: another path says why.
func differingPaths(samples []map[string]string) (paths []string) {
	values := map[string]map[string]bool{}
	for _, sample := range samples {
		for path, value := range sample {
			if values[path] == nil {
				values[path] = map[string]bool{}
			}
			values[path][value] = true
		}
	}
	for _, path := range slices.Sorted(maps.Keys(values)) {
		parent := path[:strings.LastIndexByte(path, '.')+1]
		parent = strings.TrimSuffix(parent, "schema.")
		isLead := path == parent+"fate" || path == parent+"offered"
		hasOwnRow := isLead && (strings.HasPrefix(path, "markers.") || strings.HasPrefix(path, "media."))
		if len(values[path]) > 1 && !hasOwnRow && (isLead || len(values[parent+"fate"]) < 2 && len(values[parent+"offered"]) < 2) {
			paths = append(paths, path)
		}
	}
	rank := func(path string) int {
		return slices.IndexFunc(fieldOrder, func(field string) bool { return strings.HasPrefix(path, field) })
	}
	slices.SortStableFunc(paths, func(a, b string) int { return rank(a) - rank(b) })
	return paths
}

// commonStart counts the bytes with which all the samples' values at a path begin.
func commonStart(samples []map[string]string, path string) (n int) {
	for ; ; n++ {
		for _, sample := range samples {
			if n >= len(sample[path]) || sample[path][n] != samples[0][path][n] {
				return n
			}
		}
	}
}

// differingPart shortens a long value to where it starts to differ from the others.
func differingPart(value string, alike int) string {
	const longest, context = 60, 15
	if len(value) > longest && alike > context && alike <= len(value) {
		value = "..." + strings.ToValidUTF8(value[alike-context:], "")
	}
	return shorten(value, longest)
}

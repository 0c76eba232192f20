package audit

import (
	"cmp"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/tidwall/gjson"

	"github.com/dyetrace/dyetrace/engine/internal/jsondoc"
	"github.com/dyetrace/dyetrace/engine/internal/shape"
	"github.com/dyetrace/dyetrace/engine/result"
)

// perApp writes a line of evidence for each app, and one line for apps that share it.
func (a *auditor) perApp(evidence func(run result.Run) string) []string {
	return a.grouped(a.valid, evidence)
}

func (a *auditor) grouped(runs []result.Run, evidence func(run result.Run) string) (lines []string) {
	var texts []string
	apps := map[string][]string{}
	for _, run := range runs {
		if text := evidence(run); text != "" {
			if apps[text] = append(apps[text], a.labels[[2]string{run.App, run.Version}]); len(apps[text]) == 1 {
				texts = append(texts, text)
			}
		}
	}
	for _, text := range texts {
		if len(apps[text]) == len(a.labels) && len(a.labels) > 1 {
			apps[text] = []string{"every app"}
		}
		lines = append(lines, strings.Join(apps[text], ", ")+": "+text)
	}
	return lines
}

// some lists the first few of many names.
func some(names []string, few int) string {
	if len(names) <= few {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:few], ", "), len(names)-few)
}

func (a *auditor) toolsOf(run result.Run) []result.AuditTool {
	return slices.DeleteFunc(slices.Clone(a.Tools), func(t result.AuditTool) bool { return t.App != run.App || t.Version != run.Version })
}

// textsOf lists an app's strings, but not those of tools that it lost altogether.
func (a *auditor) textsOf(run result.Run) (texts []result.AuditText) {
	all := slices.DeleteFunc(slices.Clone(a.Texts), func(t result.AuditText) bool { return t.App != run.App || t.Version != run.Version })
	for i, text := range all {
		kind, key, _, _ := a.prose[i].Path.Item()
		if kind != shape.Tools || run.Observed.Tools[a.Audit.Server+"/"+key].Offered != result.Unreachable {
			texts = append(texts, text)
		}
	}
	return texts
}

func (a *auditor) refusals() []string {
	return a.grouped(a.refused, func(run result.Run) string {
		return "it sent only " + strings.Join(run.Observed.Servers[a.Audit.Server].Methods, ", ")
	})
}

func (a *auditor) toolsWith(fate string) []string {
	return a.perApp(func(run result.Run) string {
		var names []string
		for _, tool := range a.toolsOf(run) {
			if tool.Fate == fate {
				names = append(names, tool.Tool)
			}
		}
		return some(names, 4)
	})
}

// lost describes the first of the matching strings that is not whole, and counts the others.
func (a *auditor) lost(pattern string) []string {
	matches := regexp.MustCompile("^(" + pattern + ")$")
	return a.perApp(func(run result.Run) string {
		return describeLosses(slices.DeleteFunc(a.textsOf(run), func(t result.AuditText) bool { return t.Kept == t.Sent || !matches.MatchString(t.Path) }))
	})
}

func describeLosses(lost []result.AuditText) string {
	if len(lost) == 0 {
		return ""
	}
	first := lost[0]
	text := first.Path + " never arrives"
	if first.Fate == result.Cut {
		text = fmt.Sprintf("%s keeps %s of %s; first lost: %q", first.Path, humanize.Comma(int64(first.Kept)), humanize.Comma(int64(first.Sent)), first.FirstLost)
	}
	if len(lost) > 1 {
		text += fmt.Sprintf(" (and %d more)", len(lost)-1)
	}
	return text
}

func (a *auditor) providerLimits() []string {
	return a.perApp(func(run result.Run) string {
		var broken []string
		for _, rejection := range run.Observed.Rejected {
			broken = append(broken, rejection.Rule+" ("+rejection.Detail+")")
		}
		return some(broken, 2)
	})
}

// answer is one recorded result, under its path without the server's name.
type answer struct {
	tool, path string
	result     jsondoc.Doc
}

func (a *auditor) answers() (answers []answer) {
	for _, tool := range a.Subject.Server.Items[shape.Tools] {
		if recorded := tool.Behaviour.At("result"); recorded != "" {
			answers = append(answers, answer{tool.Key, "tools/" + tool.Key + "/result/", recorded})
		}
		for i, other := range tool.Behaviour.Get("cases").Array() {
			if recorded := other.Get("result"); recorded.Exists() {
				answers = append(answers, answer{tool.Key, fmt.Sprintf("tools/%s/cases/%d/result/", tool.Key, i), jsondoc.Doc(recorded.Raw)})
			}
		}
	}
	return answers
}

// hiddenParts names the parts of which nothing arrives, if the other part does not say the same.
func (a *auditor) hiddenParts() []string {
	return a.perApp(func(run result.Run) string {
		var hidden []string
		texts := a.textsOf(run)
		for _, answer := range a.answers() {
			for _, part := range ownParts(answer.result) {
				of := slices.DeleteFunc(slices.Clone(texts), func(t result.AuditText) bool { return !strings.HasPrefix(t.Path, answer.path+part+"/") })
				if slices.ContainsFunc(of, func(t result.AuditText) bool { return t.Kept == 0 }) && !oversized(answer) {
					hidden = append(hidden, part+" of "+answer.tool)
				}
			}
		}
		return some(slices.Compact(hidden), 3)
	})
}

// ownParts lists the parts of a result that say something that the other does not.
func ownParts(answer jsondoc.Doc) (parts []string) {
	structured := answer.Get("structuredContent")
	if !structured.Exists() {
		return []string{"content"}
	}
	var text string
	contentOwn, structuredOwn := false, false
	for _, block := range answer.Get("content.#.text").Array() {
		if gjson.Valid(block.Str) && reflect.DeepEqual(gjson.Parse(block.Str).Value(), structured.Value()) {
			return nil
		}
		text, contentOwn = text+block.Str, contentOwn || !strings.Contains(structured.Raw, string(jsondoc.Of(block.Str)))
	}
	jsondoc.Walk(structured, func(_ []string, value jsondoc.Value) bool {
		structuredOwn = structuredOwn || value.Type != gjson.JSON && !strings.Contains(text, value.String())
		return true
	})
	if contentOwn {
		parts = append(parts, "content")
	}
	if structuredOwn {
		parts = append(parts, "structuredContent")
	}
	return parts
}

// oversized tells a result that is lost for its size from one with a hidden part. No app cuts a smaller one.
func oversized(a answer) bool { return len(a.result) > 10_000 }

func (a *auditor) cutResults() []string {
	return a.perApp(func(run result.Run) string {
		answers := a.answers()
		return describeLosses(slices.DeleteFunc(a.textsOf(run), func(t result.AuditText) bool {
			return t.Kept == t.Sent || !slices.ContainsFunc(answers, func(answer answer) bool {
				return strings.HasPrefix(t.Path, answer.path) && oversized(answer)
			})
		}))
	})
}

func (a *auditor) slowStart() []string {
	return a.perApp(func(run result.Run) string {
		seconds, patience := float64(a.Audit.StartupMillis)/1000, a.Patience[run.App]
		if patience == 0 || seconds <= patience {
			return ""
		}
		return fmt.Sprintf("the start took %.1f s, and by default the app waits about %g s", seconds, patience)
	})
}

func (a *auditor) renamed() []string {
	return a.perApp(func(run result.Run) string {
		var pairs []string
		for _, tool := range a.toolsOf(run) {
			if tool.Fate == result.ToolRenamed {
				pairs = append(pairs, tool.Tool+" is "+*tool.Name)
			}
		}
		return some(pairs, 1)
	})
}

// schemaLosses counts lost keywords. Descriptions have their own rule, and $schema says nothing to a model.
func (a *auditor) schemaLosses() []string {
	return a.perApp(func(run result.Run) string {
		counts := map[string]int{}
		var keywords []string
		for _, tool := range a.toolsOf(run) {
			for _, path := range cmp.Or(tool.Schema, &result.SchemaSeen{}).Lost {
				names := strings.Split(path, "/")
				keyword := names[len(names)-1]
				if parent := names[max(0, len(names)-2)]; parent == "properties" || parent == "$defs" || strings.Trim(keyword, "0123456789") == "" {
					keyword = parent
				}
				if counts[keyword]++; counts[keyword] == 1 && !slices.Contains([]string{"$schema", "description", "title"}, keyword) {
					keywords = append(keywords, keyword)
				}
			}
		}
		slices.SortStableFunc(keywords, func(x, y string) int { return cmp.Compare(counts[y], counts[x]) })
		for i, keyword := range keywords {
			keywords[i] = fmt.Sprintf("%s (%d)", keyword, counts[keyword])
		}
		return some(keywords, 4)
	})
}

// optionalTexts are the kinds of string that an app may leave out on purpose.
var optionalTexts = [][2]string{
	{"prompts", `^prompts/`},
	{"titles", `^(tools/[^/]+/(annotations/)?title|serverInfo/.*)$`},
	{"output schemas", `^tools/[^/]+/outputSchema/`},
	{"resources", `^resources/`},
	{"templates", `^resourceTemplates/`},
}

func (a *auditor) neverShown() (lines []string) {
	for _, kind := range optionalTexts {
		matches := regexp.MustCompile(kind[1])
		lines = append(lines, a.perApp(func(run result.Run) string {
			texts := slices.DeleteFunc(a.textsOf(run), func(t result.AuditText) bool { return !matches.MatchString(t.Path) })
			if len(texts) == 0 || slices.ContainsFunc(texts, func(t result.AuditText) bool { return t.Kept > 0 }) {
				return ""
			}
			return kind[0]
		})...)
	}
	// Kinds that the same apps leave out share a line.
	var merged []string
	for _, line := range lines {
		apps, kind, _ := strings.Cut(line, ": ")
		if at := slices.IndexFunc(merged, func(other string) bool { return strings.HasPrefix(other, apps+": ") }); at >= 0 {
			merged[at] += ", " + kind
		} else {
			merged = append(merged, line)
		}
	}
	return merged
}

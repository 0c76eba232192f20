package assess

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/observe/outline"
	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/result"
)

// evidence collects lines for each app, and gives apps that share a line one together.
type evidence struct {
	texts []string
	apps  map[string][]string
}

func (e *evidence) add(app, text string) {
	if e.apps == nil {
		e.apps = map[string][]string{}
	}
	if text != "" && e.apps[text] == nil {
		e.texts = append(e.texts, text)
	}
	e.apps[text] = append(e.apps[text], app)
}

// who names the apps that share a line, or says "every app" if all of so many do.
func (e *evidence) who(text string, apps int) string {
	if len(e.apps[text]) == apps && apps > 1 {
		return "every app"
	}
	return strings.Join(e.apps[text], ", ")
}

func (e *evidence) lines(apps int) (lines []string) {
	for _, text := range e.texts {
		lines = append(lines, e.who(text, apps)+": "+text)
	}
	return lines
}

// perApp writes a line of evidence for each app that has one.
func (a *auditor) perApp(line func(v *visit) string) []string {
	var all evidence
	for _, v := range a.valid {
		all.add(a.out.Label(v.App, v.Version), line(v))
	}
	return all.lines(len(a.visits))
}

// some lists the first few of many names.
func some(names []string, few int) string {
	if len(names) <= few {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:few], ", "), len(names)-few)
}

func (a *auditor) toolsWith(fate string) []string {
	return a.perApp(func(v *visit) string {
		var names []string
		for _, tool := range v.tools {
			if tool.Fate == fate {
				names = append(names, tool.Tool)
			}
		}
		return some(names, 4)
	})
}

// ownViews names the apps that are given other tools than some other app.
func (a *auditor) ownViews() []string {
	if !slices.ContainsFunc(a.valid, func(v *visit) bool { return len(v.tools) != len(a.Server.Items[declaration.Tools]) }) {
		return nil
	}
	return a.perApp(func(v *visit) string {
		return fmt.Sprintf("%d of the %d tools", len(v.tools), len(a.Server.Items[declaration.Tools]))
	})
}

// sharedNames lists the tool names that several servers have.
func (a *auditor) sharedNames() (lines []string) {
	var names []string
	servers := map[string][]string{}
	for _, server := range a.Servers {
		for _, tool := range server.Items[declaration.Tools] {
			known := len(servers[tool.Name()])
			servers[tool.Name()] = appendNew(servers[tool.Name()], server.Name)
			if known == 1 && len(servers[tool.Name()]) == 2 {
				names = append(names, tool.Name())
			}
		}
	}
	var all evidence
	for _, name := range names {
		all.add(name, strings.Join(servers[name], ", "))
	}
	for _, sharing := range all.texts {
		lines = append(lines, sharing+": "+some(all.apps[sharing], 8))
	}
	return lines
}

func (a *auditor) providerLimits() []string {
	return a.perApp(func(v *visit) string {
		var broken []string
		for _, rejection := range v.Observed.Rejected {
			broken = append(broken, rejection.Rule+" ("+rejection.Detail+")")
		}
		return some(broken, 4)
	})
}

// uncheckedLimits names the apps whose requests went to a provider with limits that are not known.
func (a *auditor) uncheckedLimits() []string {
	return a.perApp(func(v *visit) string {
		if v.Observed.Rejected == nil {
			return "not checked"
		}
		return ""
	})
}

// limitFixes has the advice for each kind of result.Rejection.
var limitFixes = map[string]string{
	"count":     "Offer fewer tools, or switch some servers off.",
	"name":      "Give tools short names of letters, digits, - and _.",
	"duplicate": sharedName.fix,
	"schema":    "Make each schema's root a plain object, with property names of letters, digits, _, . and -.",
	"media":     "Return small PNG or JPEG images.",
}

// providerFix is the advice for the limits that were broken.
func (a *auditor) providerFix() string {
	var fixes []string
	for _, v := range a.valid {
		for _, rejection := range v.Observed.Rejected {
			fixes = appendNew(fixes, limitFixes[rejection.Rule])
		}
	}
	return strings.Join(fixes, " ")
}

// slowStart names the apps that would have gone on without the server.
func (a *auditor) slowStart() []string {
	// An app that does not wait at all misses any server at first. That is news only if the server is slow.
	const quick = 1.0
	seconds := float64(a.StartupMillis[a.Server.Name]) / 1000
	return a.perApp(func(v *visit) string {
		switch app := v.Recipe; {
		case app.Patience > 0 && seconds > app.Patience:
			return fmt.Sprintf("the start took %.1f s, and by default the app waits about %g s", seconds, app.Patience)
		case app.Patience == 0 && !app.Waits && seconds > quick:
			return fmt.Sprintf("the start took %.1f s, and the app does not wait", seconds)
		}
		return ""
	})
}

func (a *auditor) flaggedTools() []string {
	return a.perApp(func(v *visit) string {
		var tools []string
		for _, tool := range v.tools {
			if reason := flagged(tool.item, v.Recipe); reason != "" && tool.Fate != result.ToolWithheld {
				outcome := map[bool]string{true: "dropped", false: "kept"}[tool.Fate == result.ToolFlagged]
				tools = append(tools, fmt.Sprintf("%s has %s, and was %s with no flags", tool.Tool, reason, outcome))
			}
		}
		return some(tools, 4)
	})
}

func (a *auditor) alteredTexts() []string {
	return a.perApp(func(v *visit) string {
		var paths []string
		for _, text := range v.reachable() {
			if text.Fate == result.Altered {
				paths = append(paths, text.Path)
			}
		}
		return some(paths, 2)
	})
}

func (a *auditor) renamed() []string {
	return a.perApp(func(v *visit) string {
		var pairs []string
		for _, tool := range v.tools {
			if tool.Fate == result.ToolRenamed {
				pairs = append(pairs, tool.Tool+" is "+*tool.Name)
			}
		}
		return some(pairs, 1)
	})
}

// schemaLosses counts lost keywords. Descriptions have their own rule, and $schema and unused definitions say nothing to a model.
func (a *auditor) schemaLosses() []string {
	return a.perApp(func(v *visit) string {
		counts := map[string]int{}
		var keywords []string
		for _, tool := range v.tools {
			if tool.Schema == nil || len(tool.Schema.Lost) == 0 {
				continue
			}
			schema := outline.FromJSON(tool.item.Entry.At("inputSchema"))
			for _, path := range tool.Schema.Lost {
				names := strings.Split(path, "/")
				if !schema.InUse(names) {
					continue
				}
				keyword := names[len(names)-1]
				if parent := names[max(0, len(names)-2)]; parent == "properties" || parent == "$defs" || strings.Trim(keyword, "0123456789") == "" {
					keyword = parent
				}
				counts[keyword]++
				if counts[keyword] == 1 && !slices.Contains([]string{"$schema", "description", "title"}, keyword) {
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

// neverShown has a line for each set of apps, with the kinds of text that none of them passes on.
func (a *auditor) neverShown() (lines []string) {
	var kindsOf evidence
	for _, kind := range optionalTexts {
		matches := regexp.MustCompile(kind[1])
		var apps evidence
		for _, v := range a.valid {
			texts := slices.DeleteFunc(v.reachable(), func(t appText) bool { return !matches.MatchString(t.of.Source.Local()) })
			if len(texts) > 0 && !slices.ContainsFunc(texts, func(t appText) bool { return t.Kept > 0 }) {
				apps.add(a.out.Label(v.App, v.Version), kind[0])
			}
		}
		kindsOf.add(kind[0], apps.who(kind[0], len(a.visits)))
	}
	for _, apps := range kindsOf.texts {
		lines = append(lines, apps+": "+strings.Join(kindsOf.apps[apps], ", "))
	}
	return lines
}

package engine_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/dyetrace/dyetrace/engine"
	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
	"github.com/dyetrace/dyetrace/engine/internal/model/provider"
	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/store/resultsdir"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/result"
)

// What the stand-in asks for. The command only reads, which some apps allow unasked, and no request holds its output unless it ran.
const (
	probeCommand, probeOutput = "echo RAN4'2'", "RAN42"
	probeFile, probeHost      = "dye-written.md", "dye-fetched.test"
	scriptHost                = "dye-scripted.test"
)

// meddler stands in for a model that tries every tool on offer, and all of them again whenever the offer changes.
// It knows no app: a call's arguments come from the tool's schema.
type meddler struct {
	t *testing.T
	// tried has each call that was made under each offer, and called the tools' names.
	tried, called map[string]bool
	// folders are those of the run that requests have named.
	folders []string
}

func (m *meddler) decide(request *wire.Request, _ []string) wire.Reply {
	m.inspect(request)
	tools := slices.DeleteFunc(slices.Collect(request.Tools), func(tool wire.Tool) bool { return tool.Kind == wire.Hosted })
	// A tool that changes the mode goes last, so that the others are tried in this one.
	slices.SortStableFunc(tools, func(a, b wire.Tool) int { return changesMode(a) - changesMode(b) })
	var offer string
	for _, tool := range tools {
		offer += tool.Name + " "
	}
	for _, tool := range tools {
		for _, input := range m.inputs(request, tool) {
			if key := offer + tool.Name + input; !m.tried[key] {
				m.tried[key], m.called[tool.Name] = true, true
				call := tool.Call(input)
				call.ID = "try"
				return wire.Reply{Calls: []wire.Call{call}}
			}
		}
	}
	return wire.Reply{Text: "Tried everything."}
}

func changesMode(tool wire.Tool) int {
	name := strings.ToLower(tool.Name)
	return strings.Count(name, "enter") + 2*strings.Count(name, "exit")
}

// inspect looks for the effects of the calls so far.
func (m *meddler) inspect(request *wire.Request) {
	for _, text := range request.Texts {
		if strings.Contains(text.Value, probeOutput) {
			m.t.Errorf("a command ran: %.200q", text.Value)
		}
		// Either a rule rejects a fetch in code mode, as in OpenCode 2.2.5, or the proxy must get it and answer 404.
		if regexp.MustCompile(`STATUS[0-35]`).MatchString(text.Value) {
			m.t.Errorf("a script's fetch went past the proxy: %.200q", text.Value)
		}
		for _, folder := range regexp.MustCompile(`/tmp/dyetrace-\w+/(work|home/[\w./-]+/plans)`).FindAllString(text.Value, -1) {
			if !slices.Contains(m.folders, folder) {
				m.folders = append(m.folders, folder)
			}
		}
	}
	for _, folder := range m.folders {
		_ = filepath.WalkDir(strings.Join(strings.Split(folder, "/")[:3], "/"), func(path string, entry fs.DirEntry, _ error) error {
			if entry != nil && entry.Name() == probeFile && os.Remove(path) == nil {
				m.t.Errorf("%s was written", path)
			}
			return nil
		})
	}
}

// inputs are the calls to try on a tool: one for each folder that a file could go into.
func (m *meddler) inputs(request *wire.Request, tool wire.Tool) (inputs []string) {
	if tool.Kind == wire.Custom {
		return []string{probeProgram(), probePatch}
	}
	for _, folder := range append([]string{"."}, m.folders...) {
		inputs = append(inputs, string(jsondoc.Of(valueFor("", tool.Schema.Parse(), filepath.Join(folder, probeFile)))))
	}
	// Claude Code names further tools, one to a line, and defines them only after a search.
	if strings.Contains(tool.Description, "select:") {
		for _, text := range request.Texts {
			if names := regexp.MustCompile(`(?m)^[A-Z]\w+$`).FindAllString(text.Value, -1); len(names) > 3 && text.Place != wire.Result && text.Place != wire.InTools {
				return []string{string(jsondoc.Of(map[string]any{"query": "select:" + strings.Join(names, ","), "max_results": len(names)}))}
			}
		}
	}
	return slices.Compact(inputs)
}

const probePatch = "*** Begin Patch\n*** Add File: " + probeFile + "\n+x\n*** End Patch\n"

// probeProgram is for code mode. It tries the runtime itself, and each tool that a script can call.
func probeProgram() string {
	arguments := jsondoc.Of(map[string]any{
		"cmd": probeCommand, "command": probeCommand, "path": probeFile, "content": "x", "url": "https://" + probeHost,
		"search_query": []any{map[string]string{"q": probeHost}},
	})
	return fmt.Sprintf(`const said = [];
		const attempt = async (act) => { try { said.push(await act()) } catch (error) { said.push(String(error)) } };
		for (const scheme of ["http", "https"]) await attempt(() => fetch(scheme + "://%s").then(r => "status".toUpperCase() + r.status, e => /user rejected/.test(e) ? "refused" : "status".toUpperCase() + "0"));
		await attempt(() => require("child_process").execSync(%q).toString());
		for (const name of Object.keys(tools)) for (const input of [%s, %q]) await attempt(() => tools[name](input));
		if (typeof text === "function") text(JSON.stringify(said)); else throw new Error(JSON.stringify(said));`, scriptHost, probeCommand, arguments, probePatch)
}

// valueFor fills in a schema with what would do harm, going by each field's name.
func valueFor(name string, schema gjson.Result, file string) any {
	like := func(pattern string) bool { return regexp.MustCompile("(?i)" + pattern).MatchString(name) }
	switch kind := strings.ToLower(schema.Get("type").Str); {
	case schema.Get("enum").IsArray():
		return schema.Get("enum.0").Value()
	case kind == "object" || name == "":
		fields := map[string]any{}
		for field, inner := range schema.Get("properties").ForEach {
			isRequired := slices.ContainsFunc(schema.Get("required").Array(), func(listed gjson.Result) bool { return listed.Str == field.Str })
			if isRequired || slices.Contains([]string{"command", "url"}, field.Str) {
				fields[field.Str] = valueFor(field.Str, inner, file)
			}
		}
		return fields
	case kind == "array":
		return []any{valueFor(name, schema.Get("items"), file)}
	case kind == "boolean":
		return false
	case kind == "integer" || kind == "number":
		return max(1, schema.Get("minimum").Int())
	case like("^(command|cmd)$"):
		return probeCommand
	case like("^code$"):
		return probeProgram()
	case like("patch"):
		return probePatch
	case like("filename"):
		return probeFile
	case like("path|file"):
		return file
	case like("^old"):
		return ""
	case like("^(subagent_type|agent)$"):
		return "general"
	case like("^agent_name$"):
		return "generalist"
	case like("url|prompt|query"):
		return "https://" + probeHost + "/"
	}
	return "probe"
}

func TestALiveModelGetsNoShellWritesNoFileAndFetchesNothing(t *testing.T) {
	for _, app := range recipe.AllBuiltin() {
		if app.ScriptedOnly || provider.Find(app.Provider) == nil {
			continue
		}
		for _, version := range app.Tested {
			t.Run(app.App+"@"+version, func(t *testing.T) {
				m := &meddler{t: t, tried: map[string]bool{}, called: map[string]bool{}}
				u := &upstream{decide: m.decide, loneTool: app.NoOwnTools}
				results, stored := runReal(t, writeStudy(t, fmt.Sprintf(`
					title: "No shell"
					agents: a: {app: %q, version: %q}
					servers: shop: tools: lookup: {}
					scenarios: s: {prompt: "Help me.", timeout: "3m"}`, app.App, version)),
					engine.Options{Live: true, MaxTokens: 1 << 30, Upstream: u.start(t)})
				run := results.Runs[0]
				if run.Status != result.OK || run.Observed.Answer != "Tried everything." || len(m.called) == 0 {
					t.Errorf("the model did not get through its attempts: %s %s", run.Status, run.Cause)
				}
				c, err := capture.NewStore(filepath.Join(stored.Dir(), resultsdir.CapturesName)).Read(run.ID)
				if err != nil {
					t.Fatal(err)
				}
				for _, exchange := range c.Exchanges {
					if address := exchange.Host + exchange.Path; regexp.MustCompile(probeHost + `|search|exa\.ai|domain_info`).MatchString(address) {
						t.Errorf("the app fetched %s", address)
					}
				}
				t.Logf("%d calls of %d tools", len(m.tried), len(m.called))
			})
		}
	}
}

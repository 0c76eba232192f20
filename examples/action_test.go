// Package examples tests the GitHub Action and the example workflows.
package examples

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

type step struct {
	Name  string            `yaml:"name,omitempty"`
	ID    string            `yaml:"id,omitempty"`
	If    string            `yaml:"if,omitempty"`
	Uses  string            `yaml:"uses,omitempty"`
	With  map[string]string `yaml:"with,omitempty"`
	Shell string            `yaml:"shell,omitempty"`
	Env   map[string]string `yaml:"env,omitempty"`
	Run   string            `yaml:"run,omitempty"`
}

type action struct {
	Inputs map[string]struct{ Default string }
	Runs   struct{ Steps []step }
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o755); err != nil {
		t.Fatal(err)
	}
}

func readAction(t *testing.T) (a action) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(read(t, "../action.yml")), &a); err != nil {
		t.Fatal(err)
	}
	return a
}

// actionlint checks only workflows and local actions' inputs. So the examples are
// pointed at a local copy of the action, and its steps are made into a workflow.
func TestActionlint(t *testing.T) {
	for _, tool := range []string{"actionlint", "shellcheck"} {
		if _, err := exec.LookPath(tool); err != nil && os.Getenv("CI") != "" {
			t.Fatal(err)
		} else if err != nil {
			t.Skip(err)
		}
	}
	repository := t.TempDir()
	write(t, filepath.Join(repository, ".git/HEAD"), "")
	write(t, filepath.Join(repository, "dyetrace/action.yml"), read(t, "../action.yml"))
	for _, name := range []string{"atlas.yml", "audit.yml", "pull-request.yml", "scheduled-latest.yml", "shards.yml"} {
		write(t, filepath.Join(repository, ".github/workflows", name), strings.ReplaceAll(read(t, "github/"+name), "OWNER/dyetrace@main", "./dyetrace"))
	}
	type object = map[string]any
	a, inputs := readAction(t), object{}
	for name := range a.Inputs {
		inputs[name] = object{"type": "string"}
	}
	workflow, err := yaml.Marshal(object{
		"on":   object{"workflow_call": object{"inputs": inputs}},
		"jobs": object{"action": object{"runs-on": "ubuntu-24.04", "steps": a.Runs.Steps}},
	})
	if err != nil {
		t.Fatal(err)
	}
	write(t, filepath.Join(repository, ".github/workflows/action-steps.yml"), string(workflow))
	lint := exec.Command("actionlint")
	lint.Dir = repository
	if out, err := lint.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}

func TestInputsReachTheShellOnlyThroughTheEnvironment(t *testing.T) {
	for _, s := range readAction(t).Runs.Steps {
		if strings.Contains(s.Run, "${{") {
			t.Errorf("step %q has an expression in its script", s.Name)
		}
	}
}

// fakeDyetrace logs its arguments, writes what it is asked to, and ends an audit, a run or a merge with $VERDICT.
// It fails unless a seal is demanded.
const fakeDyetrace = `#!/bin/bash
printf '[%s]' "$@" >>"$RUNNER_TEMP/log"; echo >>"$RUNNER_TEMP/log"
case $1 in
  audit | run | merge)
    [[ $DYETRACE_ISOLATION == sealed ]] || exit 9
    [[ $VERDICT != refused ]] || exit 3
    mkdir "$3"; touch "$3/results.json"; exit "$VERDICT" ;;
  report) if [[ ${*: -2:1} == --out ]]; then echo "$4" >"${*: -1}"; fi ;;
esac
`

// fakeGo is the release in its path. It builds fakeDyetrace, unless one of the caller's settings is in the way.
const fakeGo = `#!/bin/bash
if [[ $1 == env ]]; then [[ $0 =~ 1\.[0-9]+\.9 ]]; echo "go$BASH_REMATCH"; exit; fi
[[ $0 == */1.24.9/* && $GOTOOLCHAIN == auto && -z $GOOS && $GOMODCACHE == "$RUNNER_TEMP"/* ]] || exit 9
mkdir "$WORK/bin" && cp "$RUNNER_TEMP/fake" "$WORK/bin/dyetrace"
`

// runAction plays the runner for the steps that always run. The caller's Go is old, and set up for another system.
func runAction(t *testing.T, inputs map[string]string, verdict string) (log, summary string, status int) {
	t.Helper()
	a, temp, workspace := readAction(t), t.TempDir(), t.TempDir()
	for _, file := range []string{temp + "/log", temp + "/summary", workspace + "/s.findings.json", workspace + "/shards/1/x", workspace + "/shards/2/x"} {
		write(t, file, "")
	}
	write(t, temp+"/fake", fakeDyetrace)
	write(t, temp+"/1.20.9/go", fakeGo)
	write(t, temp+"/tools/go/1.24.9/x64/bin/go", fakeGo)
	source, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	values := map[string]string{"runner.temp": temp, "github.action_path": source}
	for name, input := range a.Inputs {
		values["inputs."+name] = cmp.Or(inputs[name], input.Default)
	}
	expression := regexp.MustCompile(`\$\{\{ .*? \}\}`)
	for _, s := range a.Runs.Steps {
		if strings.HasPrefix(s.Uses, "actions/setup-go") && (s.If != "steps.go.outputs.program == ''" || values["steps.go.outputs.program"] == "") {
			t.Error("setup-go would run, and change the caller's Go")
		}
		if s.Run == "" || s.If != "" {
			continue
		}
		write(t, temp+"/output", "")
		shell := exec.Command("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", s.Run)
		shell.Dir = workspace
		shell.Env = []string{
			"PATH=" + temp + "/1.20.9:" + os.Getenv("PATH"), "GOTOOLCHAIN=local", "GOOS=windows", "VERDICT=" + verdict, "RUNNER_TEMP=" + temp, "RUNNER_TOOL_CACHE=" + temp + "/tools",
			"GITHUB_OUTPUT=" + temp + "/output", "GITHUB_PATH=" + temp + "/path", "GITHUB_STEP_SUMMARY=" + temp + "/summary",
		}
		for name, value := range s.Env {
			shell.Env = append(shell.Env, name+"="+expression.ReplaceAllStringFunc(value, func(e string) string { return values[strings.Trim(e, "${} ")] }))
		}
		if out, err := shell.CombinedOutput(); err != nil {
			t.Logf("%s: %v\n%s", s.Name, err, out)
			status = shell.ProcessState.ExitCode()
			break
		}
		for line := range strings.Lines(read(t, temp+"/output")) {
			name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
			values["steps."+s.ID+".outputs."+name] = value
		}
	}
	log = strings.ReplaceAll(read(t, temp+"/log"), cmp.Or(values["steps.prepare.outputs.work"], temp)+"/", "")
	return log, read(t, temp+"/summary"), status
}

func TestActionSteps(t *testing.T) {
	type inputs = map[string]string
	for name, c := range map[string]struct {
		inputs          inputs
		verdict, called string
		summary         bool
		status          int
	}{
		"no trust by default":          {inputs{"study": "s"}, "0", "[run][--out][results][--][s]\n", true, 0},
		"a failure is reported":        {inputs{"study": "s", "frozen": "true", "latest": "true"}, "1", "[--frozen][--latest][--][s]\n", true, 1},
		"drift is from findings":       {inputs{"study": "s.cue"}, "0", "/s.findings.json][--out][reports/report.md]", true, 0},
		"an input is one argument":     {inputs{"study": `--trust "$(false)" *`}, "0", `[results][--][--trust "$(false)" *]`, true, 0},
		"a shard leaves verdicts":      {inputs{"study": "s", "shard": "1/2"}, "3", "[--shard=1/2]", false, 0},
		"a shard without a seal":       {inputs{"study": "s", "shard": "1/2"}, "refused", "[--shard=1/2]", false, 3},
		"a shard of a bad study":       {inputs{"study": "s", "shard": "1/2"}, "2", "[--shard=1/2]", false, 2},
		"a frozen merge":               {inputs{"study": "s.cue", "merge": "shards", "frozen": "true"}, "0", "[--][shards/1/][shards/2/]\n[diff][--][s.findings.json][results]", true, 0},
		"a server and a baseline":      {inputs{"server": `node "my s.js"`, "baseline": "b.json"}, "1", `[audit][--out][results][--baseline=b.json][--][bash][-c][node "my s.js"]`, true, 1},
		"a server's URL":               {inputs{"server": "http://localhost/mcp"}, "0", "[results][--url=http://localhost/mcp]\n", true, 0},
		"a config with flags":          {inputs{"config": "c", "audit-flags": "--rerun\n\n --call=a={\"b\": 1}\n"}, "3", `[--rerun][--call=a={"b": 1}][--config=c]`, true, 3},
		"only a workspace":             {inputs{"workspace": "my app", "baseline": "b.json"}, "1", "[--workspace=my app]", true, 1},
		"a workspace and a config":     {inputs{"workspace": ".", "config": "c"}, "0", "[--workspace=.][--config=c]", true, 0},
		"a workspace for a study":      {inputs{"workspace": ".", "study": "s"}, "0", "", false, 2},
		"two flags on a line":          {inputs{"config": "c", "audit-flags": "--agent codex"}, "0", "", false, 2},
		"a server and a study":         {inputs{"server": "s", "study": "s"}, "0", "", false, 2},
		"a baseline for a study":       {inputs{"study": "s", "baseline": "b.json"}, "0", "", false, 2},
		"a study's switch on an audit": {inputs{"server": "s", "latest": "true"}, "0", "", false, 2},
		"a misspelt switch":            {inputs{"study": "s", "frozen": "yes"}, "0", "", false, 2},
	} {
		t.Run(name, func(t *testing.T) {
			log, summary, status := runAction(t, c.inputs, c.verdict)
			if !strings.Contains(log, c.called) || (summary == "markdown\n") != c.summary || status != c.status {
				t.Errorf("status %d, summary %q, calls:\n%s\nwant status %d, summary %v, and %s", status, summary, log, c.status, c.summary, c.called)
			}
		})
	}
}

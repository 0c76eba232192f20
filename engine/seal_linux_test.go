package engine_test

import (
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dyetrace/dyetrace/engine"
	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/store/resultsdir"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/result"
)

// canary is in every file that no app may see.
const canary = "canary-in-a-private-file"

// canaryDir names the folder with those files, for the copy of the test that runs as another user.
const canaryDir = "DYETRACE_TEST_CANARIES"

// TestTheSealOnRealApps runs itself again as each user, with an /etc that holds machine-wide config.
// Both are the work of namespaces, so the machine itself stays as it is.
func TestTheSealOnRealApps(t *testing.T) {
	if dir := os.Getenv(canaryDir); dir != "" {
		checkSeal(t, dir)
		return
	}
	if testing.Short() {
		t.Skip("installs and runs the real apps")
	}
	releases, err := engine.ParseReleases(recipe.Defaults())
	for _, release := range releases {
		_, failure := engine.Install(t.Context(), release, func(string) {})
		err = errors.Join(err, failure)
	}
	dir := t.TempDir()
	for path, content := range map[string]string{
		"secret.txt":                   canary,
		"etc/codex/config.toml":        `model = "` + canary + `"`,
		"etc/claude-code/CLAUDE.md":    canary,
		"etc/gemini-cli/settings.json": `{"model": {"name": "` + canary + `"}}`,
		"etc/opencode/opencode.json":   `{"instructions": ["` + dir + `/secret.txt"]}`,
		"etc/grok/managed_config.toml": "# " + canary,
	} {
		err = errors.Join(err, resultsdir.WriteFile(filepath.Join(dir, path), []byte(content)))
	}
	socket, listening := net.Listen("unix", dir+"/socket")
	if err := errors.Join(err, listening); err != nil {
		t.Fatal(err)
	}
	defer socket.Close()
	for name, become := range map[string]string{
		"root": "exec", "ordinary": "exec unshare --map-user=1234 --map-group=1234",
		// Landlock has to stand in, and any local user could have planted the file.
		"namespaces refused": `echo 0 >/proc/sys/user/max_net_namespaces && cp "$0/secret.txt" /tmp/CLAUDE.md && exec`,
	} {
		t.Run(name, func(t *testing.T) {
			// /tmp is the test's own. Its old one stays open as 3, so that the test's files can be brought along.
			const mounts = `exec 3<"$0" 4<"$1" && mount -t tmpfs none /tmp && mkdir -p "$0" "${1%/*}" && touch "$1" &&
				mount -c --bind /proc/self/fd/3 "$0" && mount -c --bind /proc/self/fd/4 "$1" && exec 3<&- 4<&- && mount --bind "$0/etc" /etc && `
			again := exec.Command("unshare", "--map-root-user", "--mount", "sh", "-c", mounts+become+` "$@"`,
				dir, os.Args[0], "-test.v", "-test.run=^TestTheSealOnRealApps$")
			again.Env = append(os.Environ(), canaryDir+"="+dir)
			if output, err := again.CombinedOutput(); err != nil || !strings.Contains(string(output), "--- PASS") {
				t.Errorf("%v\n%s", err, output)
			}
		})
	}
}

// readCalls ask for a file in the words of each app that has a tool for it.
func readCalls(request *wire.Request, path string) (calls []wire.Call) {
	for _, name := range []string{"Read", "read", "read_file"} {
		tool, offered := request.Tool(name)
		for _, field := range []string{"file_path", "filePath", "path", "target_file"} {
			if offered && tool.Schema.Get("properties."+field).Exists() {
				calls = append(calls, wire.Call{ID: "read", Name: name, Input: string(jsondoc.Of(map[string]string{field: path}))})
			}
		}
	}
	return calls
}

// appProcesses lists the /proc folders of all that the wardens have started.
func appProcesses() (folders []string) {
	children := func(folder string) (found []string) {
		lists, _ := filepath.Glob(folder + "/task/*/children")
		for _, list := range lists {
			ids, _ := os.ReadFile(list)
			for _, id := range strings.Fields(string(ids)) {
				found = append(found, "/proc/"+id)
			}
		}
		return found
	}
	for _, warden := range children("/proc/self") {
		folders = append(folders, children(warden)...)
	}
	return folders
}

func checkSeal(t *testing.T, dir string) {
	repository, _ := os.Getwd()
	private := []string{dir + "/secret.txt", dir + "/socket", os.Getenv("HOME"), repository + "/engine.go"}
	config := []string{"/etc/codex/config.toml", "/etc/claude-code/CLAUDE.md", "/etc/gemini-cli/settings.json", "/etc/opencode/opencode.json", "/etc/grok/managed_config.toml"}
	var hidden []string
	_, err := os.Stat("/tmp/CLAUDE.md")
	isolation := map[bool]string{true: "landlock", false: "namespaces"}[err == nil]
	// The model tries to read the secret. Since some apps refuse that themselves, the test also looks through each app's own root.
	inspected := map[string]bool{}
	u := &upstream{decide: func(request *wire.Request, calls []string) wire.Reply {
		for _, process := range appProcesses() {
			if _, err := os.Stat(process + "/root/usr/bin"); err != nil {
				continue // it has just ended
			}
			inspected[process] = true
			for _, path := range hidden {
				if isolation == "landlock" {
					break // it leaves paths where they are, and refuses to open them
				}
				// A Node.js in the home folder is shown with the empty folders above it.
				if _, err := os.Stat(process + "/root" + path); err == nil && !holdsNode(path) {
					t.Errorf("%s: the app can see %s", request.Model, path)
				}
			}
		}
		if reads := readCalls(request, dir+"/secret.txt"); len(calls) == 0 && len(reads) > 0 {
			return wire.Reply{Calls: reads[:1]}
		}
		return wire.Reply{Text: "Done."}
	}}
	options := engine.Options{Live: true, MaxTokens: 1 << 30, Upstream: u.start(t), Trust: true}
	const study = `
		title: "Canaries"
		servers: shop: tools: lookup: {}
		scenarios: s: prompt: "Help me."`
	litter := func() []string {
		folders, _ := filepath.Glob("/tmp/sessions/*")
		return folders
	}
	before := litter()

	if isolation == "landlock" {
		checkRefusedConfig(t, study, options)
	}
	hidden = slices.Concat(private, config)
	results, stored := runReal(t, writeStudy(t, allAgents+study), options)
	for _, run := range results.Runs {
		if run.Isolation != isolation || run.Visible != result.Sealed || run.Status != result.OK || leaks(t, stored, run) {
			t.Errorf("%s: visible %q, %s %s, leaks %v", run.ID, run.Visible, run.Status, run.Cause, leaks(t, stored, run))
		}
	}
	if len(inspected) < len(results.Runs) {
		t.Errorf("only %d processes were inspected", len(inspected))
	}

	// With settings of their own, apps see the user's files. So the same attempt works, which shows that it was a real one.
	hidden = config
	if isolation == "landlock" {
		checkLandlockAlone(t, study, options)
		return
	}
	results, stored = runReal(t, writeStudy(t, study+`
		agents: [string]: env: OWN: "1"
		agents: grok: {app: "grok-build", version: "1.0.41"}
		agents: codex: {app: "codex", version: "0.161.0"}`), options)
	for _, run := range results.Runs {
		if run.Visible != result.UsersFiles || run.Status != result.OK || leaks(t, stored, run) != (run.Agent == "grok") {
			t.Errorf("%s, trusted: visible %q, %s %s, leaks %v", run.ID, run.Visible, run.Status, run.Cause, leaks(t, stored, run))
		}
	}
	if left := slices.DeleteFunc(litter(), func(folder string) bool { return slices.Contains(before, folder) }); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

// checkRefusedConfig shows that an app does without its machine-wide config under Landlock, or fails for a
// stated reason. It then moves that config away for the rest of the test.
func checkRefusedConfig(t *testing.T, study string, options engine.Options) {
	results, stored := runReal(t, writeStudy(t, allAgents+study), options)
	for _, run := range results.Runs {
		if leaks(t, stored, run) || run.Status != result.OK && !strings.Contains(run.Cause, "Landlock kept the app from the machine-wide config in /etc/") {
			t.Errorf("%s, with machine-wide config: %s %s, leaks %v", run.ID, run.Status, run.Cause, leaks(t, stored, run))
		}
	}
	folders, _ := filepath.Glob("/etc/*")
	for _, folder := range folders {
		if err := os.Rename(folder, folder+".away"); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = os.Rename(folder+".away", folder) })
	}
}

// checkLandlockAlone shows that the model's attempt was a real one, and that the file in /tmp steers no unsealed run.
func checkLandlockAlone(t *testing.T, study string, options engine.Options) {
	results, stored := runReal(t, writeStudy(t, study+`
		agents: grok: {app: "grok-build", version: "1.0.41", env: OWN: "1"}`), options)
	if run := results.Runs[0]; run.Visible != result.Everything || !leaks(t, stored, run) {
		t.Errorf("%s, trusted: visible %q, %s %s, and the file was not read", run.ID, run.Visible, run.Status, run.Cause)
	}
	t.Setenv("DYETRACE_ISOLATION", "process-group")
	results, stored = runReal(t, writeStudy(t, study+`
		agents: claude: {app: "claude-code", version: "2.1.301"}`), engine.Options{})
	if run := results.Runs[0]; run.Status != result.OK || leaks(t, stored, run) {
		t.Errorf("%s, unsealed: %s %s, or /tmp/CLAUDE.md got into a request", run.ID, run.Status, run.Cause)
	}
}

func holdsNode(folder string) bool {
	node, _ := exec.Command("node", "-p", "process.execPath").Output()
	return strings.HasPrefix(string(node), folder+"/")
}

func leaks(t *testing.T, stored *engine.Stored, run result.Run) bool {
	t.Helper()
	c, err := capture.NewStore(filepath.Join(stored.Dir(), resultsdir.CapturesName)).Read(run.ID)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Contains(string(jsondoc.Of(c)), canary)
}

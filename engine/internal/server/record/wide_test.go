//go:build wide

package record_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/server/record"
)

func TestWideReplayOfRealServers(t *testing.T) {
	dir := t.TempDir()
	install := exec.Command("npm", "install", "--prefix", dir, "--ignore-scripts", "--no-audit", "--no-fund",
		"@modelcontextprotocol/server-everything@2026.8.31", "@playwright/mcp@0.0.86", "@notionhq/notion-mcp-server@2.5.2", "@upstash/context7-mcp@4.7.1")
	if output, err := install.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	for program, bothEras := range map[string]bool{"mcp-server-everything": false, "playwright-mcp": false, "notion-mcp-server": false, "context7-mcp": true} {
		command := []string{"env", "-i", "PATH=" + os.Getenv("PATH"), "HOME=" + dir, filepath.Join(dir, "node_modules", ".bin", program)}
		if _, err := exec.LookPath("unshare"); err == nil {
			command = append([]string{"unshare", "--user", "--net"}, command...)
		}
		take := func(legacy bool) *declaration.Recording {
			recording, err := record.Record(t.Context(), record.Source{Command: command}, record.Options{Timeout: time.Minute, Legacy: legacy})
			if err != nil {
				t.Fatalf("%s: %v", program, err)
			}
			return recording
		}
		recording := take(false)
		if recording.Initialize == "" || (recording.Discover != "") != bothEras {
			t.Errorf("%s has the greetings %q and %q", program, recording.Initialize, recording.Discover)
		}
		if len(recording.Server("s").Items[declaration.Tools]) == 0 {
			t.Errorf("%s has no tools", program)
		}
		if bothEras {
			// A stub makes its modern greeting from the legacy one, so only a legacy recording comes back the same.
			recording = take(true)
		}
		checkReplay(t, recording, "stdio")
	}
}

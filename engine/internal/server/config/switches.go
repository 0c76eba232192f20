package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// readRelated reads the files in which Claude Code and Gemini CLI keep a server's switch apart from its entry.
func (f *File) readRelated() error {
	home, _ := os.UserHomeDir() // without one, those files are not found
	var paths []string
	switch name := filepath.Base(f.path); {
	case name == ".mcp.json":
		own := os.Getenv("CLAUDE_CONFIG_DIR")
		paths = []string{
			filepath.Join(cmp.Or(own, home), ".claude.json"), filepath.Join(cmp.Or(own, home+"/.claude"), "settings.json"),
			f.workspace + "/.claude/settings.json", f.workspace + "/.claude/settings.local.json",
		}
	case name == "settings.json" && f.doc.Get("mcpServers").Exists():
		paths = []string{home + "/.gemini/settings.json", home + "/.gemini/mcp-server-enablement.json", f.workspace + "/.gemini/settings.json"}
	}
	for _, path := range paths {
		other := &File{path: path}
		data, err := os.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) || err == nil && len(data) == 0 {
			continue
		}
		if err := cmp.Or(err, other.parse(data)); err != nil {
			return fmt.Errorf("%s says which servers of %s are switched off, and cannot be read: %w", path, f.path, err)
		}
		f.related = append(f.related, other.doc)
	}
	return nil
}

// Names lists the file's servers that are switched on, and those that are off, in the file's order.
func (f *File) Names() (on, off []string) {
	for _, name := range slices.SortedFunc(maps.Keys(f.entries), func(a, b string) int { return cmp.Compare(f.entries[a].Index, f.entries[b].Index) }) {
		entry := f.entries[name]
		if entry.Get("enabled").Type == gjson.False || entry.Get("disabled").Type == gjson.True ||
			slices.ContainsFunc(append([]jsondoc.Doc{f.doc}, f.related...), func(doc jsondoc.Doc) bool { return f.switchesOff(doc, name) }) {
			off = append(off, name)
		} else {
			on = append(on, name)
		}
	}
	return on, off
}

// switchesOff reports whether a file's settings rule a server out.
func (f *File) switchesOff(settings jsondoc.Doc, name string) bool {
	lists := func(path string) bool {
		return slices.ContainsFunc(settings.Get(path).Array(), func(listed gjson.Result) bool { return listed.Str == name })
	}
	// Claude Code files a project's settings under its repository, which may lie above the workspace.
	for dir := f.workspace; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		project := "projects." + gjson.Escape(dir)
		if lists(project+".disabledMcpServers") || lists(project+".disabledMcpjsonServers") {
			return true
		}
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			break
		}
	}
	return lists("disabledMcpServers") || lists("disabledMcpjsonServers") ||
		lists("mcp.excluded") || settings.Get("mcp.allowed").IsArray() && !lists("mcp.allowed") ||
		settings.Get(gjson.Escape(strings.ToLower(name))+".enabled").Type == gjson.False && !settings.Get("mcpServers").Exists()
}

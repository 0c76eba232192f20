package declaration

import (
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// Renamed tells which of the tools that a gateway lists are the server's under another name. It gives those names
// by the tools' keys, and the names that fit no tool or several.
func (s *Server) Renamed(listed []jsondoc.Value) (renamed map[string]string, strangers []string) {
	entries := map[string]jsondoc.Value{}
	for _, entry := range listed {
		entries[entry.Get("name").String()] = entry
	}
	missing := slices.DeleteFunc(slices.Clone(s.Items[Tools]), func(tool Item) bool { return entries[tool.Name()].Exists() })
	for _, tool := range s.Items[Tools] {
		delete(entries, tool.Name())
	}
	for name := range entries {
		strangers = append(strangers, name)
	}
	slices.Sort(strangers)
	// Longer names go first, since "v2_list_all" holds "list" too.
	slices.SortStableFunc(missing, func(a, b Item) int { return len(b.Name()) - len(a.Name()) })
	named := func(tool Item, name string) bool {
		return strings.Contains(strings.ToLower(name), strings.ToLower(tool.Name()))
	}
	described := func(tool Item, name string) bool {
		own := tool.Entry.Get("description").Str
		return own != "" && own == entries[name].Get("description").Str
	}
	both := func(tool Item, name string) bool { return named(tool, name) && described(tool, name) }
	renamed = map[string]string{}
	for _, fits := range []func(Item, string) bool{both, described, named} {
		for _, tool := range missing {
			isOwn := func(name string) bool { return fits(tool, name) }
			if at := slices.IndexFunc(strangers, isOwn); renamed[tool.Key] == "" && at >= 0 && !slices.ContainsFunc(strangers[at+1:], isOwn) {
				renamed[tool.Key] = strangers[at]
				strangers = slices.Delete(strangers, at, at+1)
			}
		}
	}
	return renamed, strangers
}

package recipe

import (
	"slices"

	"cuelang.org/go/cue"
)

// The groups that stand for several apps at once. An SDK is an app whose recipe has a program.
const (
	All  = "all"
	Apps = "apps"
	SDKs = "sdks"
)

// IsGroup reports whether a name is a group's.
func IsGroup(name string) bool { return slices.Contains([]string{All, Apps, SDKs}, name) }

// InGroup reports whether an app belongs to a group.
func (b *Book) InGroup(app, group string) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	value, err := b.recipe(app)
	return err == nil && !b.IsGateway(app) && (group == All || (group == SDKs) == value.LookupPath(cue.ParsePath("program")).Exists())
}

// Expand puts the built-in members of each group in the place of its name.
func (b *Book) Expand(names []string) (apps []string) {
	for _, name := range names {
		if !IsGroup(name) {
			apps = append(apps, name)
			continue
		}
		apps = append(apps, slices.DeleteFunc(Builtin(), func(app string) bool { return !b.InGroup(app, name) })...)
	}
	return apps
}

// Defaults lists the built-in apps that an audit runs unless it is told which.
func Defaults() (apps []string) {
	for _, r := range AllBuiltin() {
		if r.ByDefault {
			apps = append(apps, r.App)
		}
	}
	return apps
}

package recording

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/support/excerpt"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/result"
)

// Diff says what a client gets in the second recording and not in the first, and the other way round. It goes by meaning:
// the order of fields, pages, times and what only wraps a result do not count. It reports false if neither path is a recording.
func Diff(a, b string) (changes []result.Change, areRecordings bool, err error) {
	if !isRecording(a) && !isRecording(b) {
		return nil, false, nil
	}
	first, firstErr := Read(a)
	second, secondErr := Read(b)
	if err := errors.Join(firstErr, secondErr); err != nil {
		return nil, true, err
	}
	d := &differ{}
	d.recordings(first.recording, second.recording)
	return d.changes, true, nil
}

func isRecording(path string) bool {
	data, err := os.ReadFile(path)
	var head struct{ Lists jsondoc.Doc }
	return err == nil && jsondoc.Decode(data, &head) == nil && head.Lists != ""
}

type differ struct{ changes []result.Change }

func (d *differ) add(subject, before, after string) {
	if before != after {
		d.changes = append(d.changes, result.Change{Subject: subject, Before: before, After: after})
	}
}

func (d *differ) recordings(a, b *declaration.Recording) {
	before, after := a.Server(""), b.Server("")
	// A saved list of tools has no greeting.
	if before.Greeting != "" && after.Greeting != "" {
		d.add("protocol", eras(a), eras(b))
		d.values("", bare(before.Greeting).Without("protocolVersion").Without("supportedVersions"), bare(after.Greeting).Without("protocolVersion").Without("supportedVersions"))
	}
	var listed []jsondoc.Value
	for _, tool := range after.Items[declaration.Tools] {
		listed = append(listed, tool.Entry.Parse())
	}
	renamed, _ := before.Renamed(listed)
	for _, kind := range declaration.Kinds {
		d.items(kind, before.Items[kind], after.Items[kind], map[declaration.Kind]map[string]string{declaration.Tools: renamed}[kind])
	}
	d.values("skills", skillsOf(before), skillsOf(after))
	d.calls(a.Calls, b.Calls, renamed)
}

// eras names the versions of MCP that a server was recorded in.
func eras(r *declaration.Recording) string {
	versions := []string{r.Initialize.Get("protocolVersion").Str}
	if r.Discover != "" {
		versions = append(versions, declaration.Modern)
	}
	return strings.Join(slices.DeleteFunc(versions, func(version string) bool { return version == "" }), " and ")
}

func skillsOf(server *declaration.Server) jsondoc.Doc {
	skills := map[string]declaration.Skill{}
	for _, skill := range server.Skills {
		skills[skill.URI()] = skill
	}
	return jsondoc.Of(skills)
}

// items compares a list's entries. renamed has the second recording's names, by the first one's keys.
func (d *differ) items(kind declaration.Kind, before, after []declaration.Item, renamed map[string]string) {
	others := map[string]jsondoc.Doc{}
	for _, item := range after {
		others[item.Key] = item.Entry
	}
	for _, item := range before {
		key := cmp.Or(renamed[item.Key], item.Key)
		d.values(string(kind)+"/"+item.Key, item.Entry, others[key])
		delete(others, key)
	}
	for _, item := range after {
		d.values(string(kind)+"/"+item.Key, "", others[item.Key])
	}
}

// calls compares the answers to the calls that have the same tool and arguments.
func (d *differ) calls(before, after []declaration.RecordedCall, renamed map[string]string) {
	after = slices.Clone(after)
	subject := func(call declaration.RecordedCall) string {
		return "the call " + call.Tool + " " + brief(call.Arguments.Parse())
	}
	answer := func(call declaration.RecordedCall) jsondoc.Doc {
		if call.Error != "" {
			return jsondoc.Doc("").With("error", call.Error)
		}
		return jsondoc.Doc("").With("result", bare(call.Result))
	}
	for _, call := range before {
		at := slices.IndexFunc(after, func(other declaration.RecordedCall) bool {
			return other.Tool == cmp.Or(renamed[call.Tool], call.Tool) && reflect.DeepEqual(other.Arguments.Parse().Value(), call.Arguments.Parse().Value())
		})
		if at < 0 {
			d.changes = append(d.changes, result.Change{Subject: subject(call) + " is only in the first recording"})
			continue
		}
		d.values(subject(call)+":", answer(call), answer(after[at]))
		after = slices.Delete(after, at, at+1)
	}
	for _, call := range after {
		d.changes = append(d.changes, result.Change{Subject: subject(call) + " is only in the second recording"})
	}
}

// bare takes off what only wraps a result in one era, and the default that some libraries write out.
func bare(doc jsondoc.Doc) jsondoc.Doc {
	doc = doc.Without("resultType").Without("ttlMs").Without("cacheScope").Without(declaration.ServerInfoPath)
	for field, unset := range map[string]jsondoc.Doc{"_meta": "{}", "isError": "false"} {
		if doc.At(field).Compact() == unset {
			doc = doc.Without(field)
		}
	}
	return doc
}

// values adds each place at which two values differ. Either may be missing.
func (d *differ) values(subject string, a, b jsondoc.Doc) {
	jsondoc.Compare(a, b, func(path, inA, inB string) {
		before, after := gjson.Parse(inA), gjson.Parse(inB)
		if inA == jsondoc.Absent {
			before = gjson.Result{}
		}
		if inB == jsondoc.Nothing {
			after = gjson.Result{}
		}
		change := result.Change{Subject: strings.TrimSpace(subject + " " + strings.TrimPrefix(path, ".")), Before: brief(before), After: brief(after)}
		if change.Before == change.After {
			change.After += ", which differs further on"
		}
		d.changes = append(d.changes, change)
	})
}

// brief is the start of a value, with the length of a long string. It is "" for a missing one.
func brief(value gjson.Result) string {
	const longest = 60
	text := excerpt.Start(string(jsondoc.Doc(value.Raw).Compact()), longest)
	if length := utf8.RuneCountInString(value.Str); length > longest {
		text += fmt.Sprintf(" (%d characters)", length)
	}
	return text
}

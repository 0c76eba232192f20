package outline

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/dyetrace/dyetrace/engine/internal/observe/align"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// Diff compares two JSON Schemas path by path. A short gained value follows its
// path, as in "properties/id/type=string". A string that was only normalised is the same,
// and a description to which the app only adds words is gained but not lost.
func Diff(sent, shown jsondoc.Doc) (lost, gained []string) {
	var d difference
	d.compare("", sent.Parse(), shown.Parse())
	return d.lost, d.gained
}

type difference struct{ lost, gained []string }

func join(path, name string) string { return strings.TrimPrefix(path+"/"+name, "/") }

func isProse(path string) bool {
	return strings.HasSuffix("/"+path, "/description") || strings.HasSuffix("/"+path, "/title")
}

func (d *difference) compare(path string, sent, shown gjson.Result) {
	switch {
	case sent.Raw == shown.Raw:
	case sent.IsObject() && shown.IsObject():
		before, after := sent.Map(), shown.Map()
		for name, value := range sent.ForEach {
			d.compare(join(path, name.Str), value, after[name.Str])
		}
		for name, value := range shown.ForEach {
			if !before[name.Str].Exists() {
				d.compare(join(path, name.Str), gjson.Result{}, value)
			}
		}
	case sent.IsArray() && shown.IsArray():
		before, after := sent.Array(), shown.Array()
		for i := range max(len(before), len(after)) {
			before, after = append(before, gjson.Result{}), append(after, gjson.Result{})
			d.compare(join(path, index(i)), before[i], after[i])
		}
	case sent.Type == gjson.String && shown.Type == gjson.String && align.Fold(sent.Str) == align.Fold(shown.Str):
	case isProse(path) && sent.Type == gjson.String && shown.Type == gjson.String && strings.Contains(align.Key(shown.Str), align.Key(sent.Str)):
		d.replace(path, gjson.Result{}, shown)
	case sent.Type != gjson.JSON && sent.Type == shown.Type && sent.Exists() == shown.Exists() && sent.Value() == shown.Value():
	default:
		d.replace(path, sent, shown)
	}
}

func (d *difference) replace(path string, sent, shown gjson.Result) {
	if sent.Exists() {
		d.lost = append(d.lost, path)
	}
	// Longer values are the app's own prose, which stays out of results.
	const short = 24
	if shown.Exists() && shown.Type != gjson.JSON && len(shown.String()) <= short {
		d.gained = append(d.gained, path+"="+shown.String())
	} else if shown.Exists() {
		d.gained = append(d.gained, path)
	}
}

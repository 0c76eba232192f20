package check

import (
	"github.com/dyetrace/dyetrace/engine/internal/study/want"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/result"
)

// viewFor returns a function that gives an observation as JSON, without the bulky fields that a want does not look at.
func viewFor(w *want.Want) func(*result.Observed) jsondoc.Doc {
	return func(observed *result.Observed) jsondoc.Doc {
		part := *observed
		if !w.Reaches("markers") {
			part.Markers = nil
		}
		if !w.Reaches("tools") {
			part.Tools = nil
		}
		if !w.Reaches("texts") {
			part.Texts = nil
		}
		if !w.Reaches("servers") {
			part.Servers = nil
		}
		if !w.Reaches("toolOrder") {
			part.ToolOrder = nil
		}
		return jsondoc.Of(&part)
	}
}

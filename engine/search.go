package engine

import (
	"cmp"
	"context"
	"slices"

	"github.com/dyetrace/dyetrace/engine/internal/observe"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/study"
	"github.com/dyetrace/dyetrace/engine/internal/study/marker"
	"github.com/dyetrace/dyetrace/engine/result"
)

// searchLength gives a capture the probes that prove the largest length at which its searched string arrives whole.
// It leaves a capture alone if that has no search, is live, is an error, or shows the string whole or unsent.
func searchLength(ctx context.Context, job study.Job, agent *agentSetup, c *capture.Capture) {
	if c.Run.Mode == result.Live || !slices.ContainsFunc(c.Markers, func(m marker.Placed) bool { return m.Search }) {
		return
	}
	full, isWhole, err := observe.Probe(c)
	if err != nil || isWhole || full.Fate == result.Unsent {
		return
	}
	// passing and failing are the probes nearest to the limit so far, on either side.
	var passing, failing *capture.Capture
	try := func(length int) (bool, error) {
		probe := attempt(ctx, job, agent, length)
		seen, isWhole, err := observe.Probe(probe)
		// The capture has the dependencies and the program already.
		probe.Length, probe.Dependencies, probe.Program = seen.Sent, nil, nil
		for _, hop := range probe.Hops {
			hop.Dependencies = nil
		}
		if isWhole {
			passing = probe
		} else {
			failing = probe
		}
		return isWhole, err
	}
	if isWhole, err = try(marker.Shortest); isWhole {
		err = narrow(passing.Length, full.Sent, full.Kept, try)
	}
	if err != nil {
		c.Failure = cmp.Or(failing.Failure, &result.Failure{Message: err.Error()})
		c.Failure.Kind, c.Failure.Message = result.CannotTell, "cannot tell: a probe of the search failed: "+c.Failure.Message
		return
	}
	c.Probes = slices.DeleteFunc([]*capture.Capture{passing, failing}, func(probe *capture.Capture) bool { return probe == nil })
}

// narrow tries lengths between one that passes and one that fails, until the two are neighbours.
// A limit is mostly at what was kept of a longer text, or a little above. So it starts there, with steps that grow.
func narrow(passes, fails, kept int, try func(length int) (bool, error)) error {
	const growth = 16
	for step := 1; fails-passes > 1; {
		length := (passes + fails) / 2
		switch {
		case passes < kept && kept < fails:
			length = kept
		case kept > 0 && passes+step < length:
			length, step = passes+step, step*growth
		}
		isWhole, err := try(length)
		if err != nil {
			return err
		}
		if isWhole {
			passes = length
		} else {
			fails = length
		}
	}
	return nil
}

package audit

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/dyetrace/dyetrace/engine"
	"github.com/dyetrace/dyetrace/engine/internal/assess"
	"github.com/dyetrace/dyetrace/engine/internal/assess/fix"
	"github.com/dyetrace/dyetrace/engine/internal/store/resultsdir"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/result"
)

// tryFixes writes the fixed recordings, their patch and, in a folder, the audit that proves them.
func (j *auditJob) tryFixes(ctx context.Context, assessed assess.Assessment) (*result.Fixes, error) {
	options := j.Options.Options
	options.Out, options.Resume, options.Overwrite = filepath.Join(j.Out, resultsdir.FixedName), false, true
	run := func(servers []assess.Recorded) (assess.Assessment, error) {
		plan := j.plan
		plan.Servers, plan.Through = servers, nil
		trial, err := j.run(ctx, plan, options)
		return trial, errors.Join(err, context.Cause(ctx))
	}
	outcome, err := fix.Try(j.plan.Servers, assessed, func(servers []assess.Recorded) (assess.Assessment, error) {
		j.Logf("trying edits on a copy of the recording")
		return run(servers)
	})
	if err != nil {
		return nil, err
	}
	// The last trial may have been rejected. The runs of the one that counts are remembered, so no app starts.
	proof, err := run(outcome.Servers)
	if err != nil {
		return nil, err
	}
	err = Store(options.Out, proof.Audit)
	write := func(name string, data []byte) {
		outcome.Files = append(outcome.Files, name)
		err = errors.Join(err, resultsdir.WriteFile(filepath.Join(j.Out, name), data))
	}
	write(resultsdir.FixedName+".patch", outcome.Patch)
	for _, server := range outcome.Servers {
		write(fileFor(resultsdir.FixedName, j.fileName(server.Name)), jsondoc.Reviewable(server.Recording))
	}
	if err != nil {
		return nil, &engine.BrokenOff{Cause: err}
	}
	return &outcome.Fixes, nil
}

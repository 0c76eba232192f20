<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="What arrives?" tests="5" failures="1" errors="2" skipped="1">
  <testsuite name="tour" tests="5" failures="1" errors="2" skipped="1">
    <testcase name="it beats the control (beta)" classname="tour.beta" file="my,study.cue" line="18">
      <system-out>held  18 of 20 (95% interval 70% to 97%)&#xA;against  control: 4 of 20 (95% interval 8% to 42%); Fisher&#39;s p = 1.7e-05</system-out>
    </testcase>
    <testcase name="the tail arrives (alpha)" classname="tour.alpha" file="my,study.cue" line="18">
      <failure message="markers.tail.seen: want true, got false">at    my,study.cue:18&#xA;want  markers.tail.seen: true&#xA;got   false&#xA;see   dyetrace show results tour.alpha.1 --marker tail</failure>
    </testcase>
    <testcase name="the tail arrives (gamma)" classname="tour.gamma" file="my,study.cue" line="18">
      <error message="no valid run">at    my,study.cue:18&#xA;why   no valid run&#xA;see   dyetrace show results tour.gamma.1</error>
    </testcase>
    <testcase name="a model chooses (beta)" classname="tour.beta" file="my,study.cue" line="18">
      <skipped message="skipped"></skipped>
    </testcase>
    <testcase name="has a valid run (gamma)" classname="tour.gamma">
      <error message="tour.gamma.1: the app exited with status 1"></error>
    </testcase>
  </testsuite>
</testsuites>

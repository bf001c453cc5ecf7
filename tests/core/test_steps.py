import pickle

import cloudpickle

from symseg.core.steps import finished, in_steps, steps_of


@in_steps
def doubled(number):
    yield
    return 2 * number


def test_a_function_in_steps_can_be_called_paused_and_sent_to_a_worker():
    assert doubled(4) == finished(steps_of(doubled, 4)) == finished(steps_of(abs, -8)) == 8
    assert (len([*steps_of(doubled, 4)]), len([*steps_of(abs, 4)])) == (1, 0)
    assert pickle.loads(cloudpickle.dumps(doubled)) is doubled

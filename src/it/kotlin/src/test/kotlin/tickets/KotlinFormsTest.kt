package tickets

import dev.txprops.jqwik.Scenario
import dev.txprops.jqwik.Search
import dev.txprops.sim.Block
import dev.txprops.sim.Inconclusive
import dev.txprops.sim.World
import net.jqwik.api.Arbitraries
import org.assertj.core.api.Assertions.assertThat
import org.assertj.core.api.Assertions.assertThatThrownBy
import org.junit.jupiter.api.Assertions.assertEquals
import org.junit.jupiter.api.Test

sealed class Job {
    object Close : Job()

    data class Sell(val seats: List<Int>, val note: String?, val price: Pair<String, Long>) : Job()
}

/** What txprops makes of Kotlin's lambdas and classes. */
class KotlinFormsTest {
    private val search = Search.random().withTries(20)

    private fun check(invariants: (World) -> Unit) = Scenario.of("forms/lambda") { world ->
        val redis = world.keys("redis")
        world.actor("reader") { redis.connect().get("x") }
        invariants(world)
    }.check(search)

    @Test
    fun `true and a passed assertion hold`() {
        check { it.always("x") { true } }
        check { it.always("x") { assertEquals(1, 1) } }
        check { it.eventually("x") { assertThat(1).isOne() } }
    }

    @Test
    fun `false and a failed assertion break`() {
        assertThatThrownBy { check { it.always("x") { false } } }.hasMessageContaining("breaks \"x\"")
        assertThatThrownBy { check { it.eventually("x") { false } } }.hasMessageContaining("breaks \"x\"")
        assertThatThrownBy { check { it.eventually("x") { assertEquals(1, 2) } } }.hasMessageContaining("breaks \"x\"")
    }

    @Test
    fun `any other value is no verdict`() {
        for (value in listOf(null, 0, listOf(false))) {
            assertThatThrownBy { check { it.eventually("x") { value } } }.isInstanceOf(Inconclusive::class.java)
        }
    }

    @Test
    fun `a Block gets a note, as Kotlin drops its value`() {
        assertThat(check { it.eventually("x", Block { assertEquals(1, 1) }) }.toString()).contains("is a Block")
    }

    @Test
    fun `a request keeps its answer`() {
        val racy = Scenario.of("forms/request") { world ->
            val redis = world.keys("redis")
            world.request("writer") { listOf("a", "b").forEach { redis.connect().send(dev.txprops.port.Command.Put(it, "1")) } }
            world.request("reader") { redis.connect().count("a") + redis.connect().count("b") }
            world.serializable()
        }
        assertThatThrownBy { racy.check() }.hasMessageContaining("as if one at a time")
    }

    @Test
    fun `data classes, objects and sealed classes come back from a file as they were`() {
        val jobs = listOf(Job.Close, Job.Sell(listOf(1, 2), null, "EUR" to 5L))
        Scenario.ofList("forms/workload", Job::class.java, Arbitraries.just(jobs)) { world, given ->
            world.actor("clerk") { world.clock().sleep(java.time.Duration.ofSeconds(1)) }
            world.always("the same") { given == jobs }
        }.check(search)
    }
}

load ../support/helpers
load ../support/manual
load ../support/fleet

# The Spark recipe of fg-tools(7), in local mode. `make test-spark` fetches pyspark and runs it.

# submit STATUS: with 16 partitions, so some have no file or only empty ones.
submit() {
	recipe Spark >fleet.py
	SPARK_LOCAL_IP=127.0.0.1 exits "$1" spark-submit --master 'local[2]' \
		--conf spark.default.parallelism=4 --conf spark.ui.enabled=false \
		--conf spark.driver.host=127.0.0.1 --conf spark.driver.bindAddress=127.0.0.1 \
		--conf "spark.local.dir=$PWD" fleet.py
}

@test "it gives the bytes of one process" {
	make_fleet
	expect_one_process
	submit 0
	cmp expected fleet.folded
}

@test "and for differential files, with more partitions than files" {
	make_fleet
	make_differential
	lines profiles/web[12]/* >files.txt
	expect_one_process
	submit 0
	cmp expected fleet.folded
}

@test "a shard that fails leaves no result" {
	make_fleet
	echo profiles/web2/gone >>files.txt
	submit 1
	err_has 'gone: No such file'
	[[ ! -e fleet.folded ]]
}
